"""The numbers of a text one by one, those inside its dates, times and names included."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from sitrep.facts.language import SYMBOLS, expanded, labelled, language, merged
from sitrep.facts.numerals import read_numeral
from sitrep.facts.scanner import scan

# No part of a name, a range, a time of day or a dotted date.
_ALONE = re.compile(
    r"(?<![\w.,:/~∼–·'’$#-])(?!0\d\d)(?>(?:\d{1,3}(?:,\d{3})+|\d{1,12})(?:\.\d{1,9})?)"
    r"(?!\d|[.,:/]\s?\d|[~∼–·-])",
)
_DIGITS = re.compile(expanded(r"(?:(?<![^\s(])-)?<digits>"))
_CARDINAL = re.compile(expanded("<below_hundred>|<tens>|<ones>|스무"))
_LONGEST_HEDGE = 24


class Figure(NamedTuple):
    start: int
    end: int
    number: Decimal


def digit_runs(text: str) -> list[str]:
    """Each with its sign and decimals, and without thousands marks."""
    return [run.replace(",", "") for run in _DIGITS.findall(text)]


def figures(text: str) -> list[Figure]:
    """1만 2천 and "twenty-five" are one figure each; 07시 30분 is two."""
    found = [
        Figure(one.start, one.end, one.number)
        for one in scan(text)
        if one.kind == "number" and one.number is not None and not one.article
    ]
    taken = {at for one in found for at in range(one.start, one.end)}
    rest = (run for run in _DIGITS.finditer(text) if run.end() - 1 not in taken)
    return sorted([*found, *(Figure(*r.span(), Decimal(r[0].replace(",", ""))) for r in rest)])


def cardinal(word: str) -> Decimal | None:
    """The value of a word such as "six", 두 or 둘. 이 and 사 are mostly other words."""
    if word in merged("cardinals"):
        return Decimal(merged("cardinals")[word])
    return read_numeral(word)[0] if _CARDINAL.fullmatch(word) else None


def exact_numbers(text: str, code: str) -> Iterator[re.Match[str]]:
    """Digits that stand alone with no hedge or bound, so that any other number would be false."""
    hedged = {at for one in scan(text) if one.hedge for at in range(one.start, one.end)}
    before, after = _bounds(code)
    for match in _ALONE.finditer(text):
        start, end = match.span()
        near = text, max(0, start - _LONGEST_HEDGE), start
        is_bounded = before.search(*near) or after.match(text, end)
        if not (is_bounded or start in hedged or labelled("hedges", suffix="$").search(*near)):
            yield match


@cache
def _bounds(code: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    own = language(code)["bounds"]
    before = "|".join(filter(None, (language(SYMBOLS)["bounds"]["before"], own.get("before"))))
    return re.compile(f"(?:{before})$"), re.compile(own["after"])
