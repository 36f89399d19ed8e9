"""Two readings of a text's values, for telling whether another text gives the same ones.

`as_written` takes each with whatever touches it, such as a sign or an unknown counter, and words
such as 어제. `as_scanned` adds what only the scanner knows: hedges, and more words for values.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from sitrep.facts.language import source
from sitrep.facts.scanner import scan


@dataclass(frozen=True)
class Given:
    """Two are the same value if their `key` is."""

    key: str
    text: str = field(compare=False)
    is_identifier: bool = field(default=False, compare=False)


@cache
def _written() -> re.Pattern[str]:
    names = ("lead", "code", "counter", "sequel", "unit", "counting", "word")
    lead, code, counter, sequel, unit, counting, word = (
        f"(?:{source('literals', name)})" for name in names
    )
    return re.compile(
        rf"(?<![A-Za-z\d]){lead}?{code}{counter}?{sequel}*(?: {unit})?|{counting} {unit}|{word}"
    )


@lru_cache(maxsize=64)
def as_written(text: str) -> tuple[Given, ...]:
    found = (value.lower() if value.isalpha() else value for value in _written().findall(text))
    return tuple(Given(value, value, bool(re.match(r"[A-Za-z].*\d", value))) for value in found)


@lru_cache(maxsize=64)
def as_scanned(text: str) -> tuple[Given, ...]:
    return tuple(
        Given(
            f"{one.hedge}|{text[one.start : one.end].lower()}|{one.unit or one.counter}",
            text[one.lead : one.reach],
        )
        for one in scan(text)
        if not one.weak and one.kind != "identifier"
    )
