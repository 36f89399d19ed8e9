"""What a sentence says, roughly: its content words, its numbers, and whether it denies them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

from sitrep.facts.figures import cardinal, figures
from sitrep.facts.negation import is_negated
from sitrep.text.analyser import Analyser
from sitrep.text.terms import terms

_YES_OR_NO = re.compile(r"(?i)^(?:(yes|네|예)|no|아니[요오])[,.!] ?|^(?:(네)|아니[요오]) ")
_CONTENT = ("noun", "name", "verb", "adjective")
_EMPTY = {"것", "수", "등", "하", "되", "있", "없", "않", "not", "no", "t", "can", "whom", "mani"}


@dataclass(frozen=True)
class Facts:
    """`words` has the `numbers` too, each in one spelling. `says` is a leading yes or no."""

    words: frozenset[str]
    numbers: frozenset[str]
    negated: bool
    says: bool | None


def facts_of(text: str, analyser: Analyser) -> Facts:
    opening = _YES_OR_NO.match(text)
    text = normalize("NFKC", text[opening.end() :] if opening else text)
    found = figures(text)
    taken = {at for one in found for at in range(one.start, one.end)}
    values: list[Decimal | None] = [one.number for one in found]
    words: set[str] = set()
    for match in re.finditer("[A-Za-z]+", text):
        if match.start() not in taken:
            values.append(cardinal(match[0].lower()))
            words.update(terms(match[0]) if values[-1] is None else ())
    for part in analyser.analyse([text])[0] if re.search("[가-힣]", text) else ():
        for morpheme in part.morphemes:
            if morpheme.category in ("number", "modifier") and morpheme.start not in taken:
                values.append(cardinal(morpheme.form))
            elif morpheme.category in _CONTENT and not morpheme.form.isascii():
                words.add(morpheme.form)
    numbers = {f"{value.normalize():f}" for value in values if value is not None}
    says = any(opening.groups()) if opening else None
    return Facts(frozenset(words - _EMPTY | numbers), frozenset(numbers), is_negated(text), says)
