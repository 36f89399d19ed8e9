"""Whether a text gives one cell in full: in any spelling, but not rounded and not in part."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from sitrep.facts.agreement import agrees
from sitrep.facts.cells import read_moment, read_quantity
from sitrep.facts.data import Moment, Quantity, convert
from sitrep.facts.forms import CODE
from sitrep.facts.language import expanded, is_hangul
from sitrep.facts.numerals import plain_number
from sitrep.facts.scanner import Mention, as_clock, scan

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+")
_SHORTEST_CASELESS = 4  # below this, case is what tells the cell "US" from the word "us"


def gives(text: str, cell: str) -> bool:
    moment, quantity = read_moment(cell, True), read_quantity(cell)
    for mention in _mentions(text) if moment or quantity else ():
        if moment and _is_moment(as_clock(mention, text) or mention, moment):
            return True
        if quantity and _is_quantity(mention, quantity):
            return True
    return bool(cell) and plain_number(cell) is None and _spells(text, cell)


@lru_cache(maxsize=256)
def _mentions(text: str) -> list[Mention]:
    return scan(text)


def _is_moment(mention: Mention, moment: Moment) -> bool:
    names_a_day = any(month and day for _, month, day in mention.dates)
    is_whole = mention.kind == "time" or names_a_day
    return is_whole and agrees(replace(mention, hedge="", either_half=False), moment)


def _is_quantity(mention: Mention, quantity: Quantity) -> bool:
    if mention.kind == "duration" and not quantity.unit:
        return agrees(replace(mention, hedge=""), quantity)
    if mention.kind not in ("number", "position", "duration") or mention.number is None:
        return False
    return not mention.article and mention.number == convert(quantity, mention.unit)


def _spells(text: str, cell: str) -> bool:
    flags = re.IGNORECASE if len(cell) >= _SHORTEST_CASELESS else re.NOFLAG
    for match in re.finditer(re.escape(cell), text, flags):
        start, end = match.span()
        if not _inside(text).isdisjoint((start, end)):
            continue
        if not is_hangul(cell[0]):
            return True
        # One syllable opens too many words, so only a particle may follow it.
        if not is_hangul(text[start - 1 : start]) and (len(cell) > 1 or _ending().match(text, end)):
            return True
    return False


@lru_cache(maxsize=256)
def _inside(text: str) -> frozenset[int]:
    """The places where no cell begins or ends: within a number, an identifier or a Latin word."""
    matches = (match for pattern in (CODE, _LATIN_WORD) for match in pattern.finditer(text))
    return frozenset(at for match in matches for at in range(match.start() + 1, match.end()))


@cache
def _ending() -> re.Pattern[str]:
    return re.compile(expanded("<ending>|쪽"))
