"""Reads one cell as a number, a moment or a position."""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from sitrep.facts.data import DAY, Moment, Quantity
from sitrep.facts.language import pattern
from sitrep.facts.numerals import plain_number
from sitrep.facts.scanner import BARE_CLOCK, Mention, scan

_LONGEST = 48
# 3E5 alone may be a code.
_SCIENTIFIC = re.compile(r"(?!\d+E\d+$)[-+]?[0-9]{1,20}(?:\.[0-9]{1,20})?[eE][-+]?0?[0-2]?[0-9]")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]{1,20},(?:[0-9]{1,2}|[0-9]{4,20})")
_USUAL = re.compile(
    r"(?:([0-9]{4})-([0-9]{2})-([0-9]{2})(?:[ T]|$))?"
    r"(?:(2[0-4]|[01]?[0-9]):([0-5][0-9])(?::([0-5][0-9])(?:\.[0-9]+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
)


def is_blank(cell: str) -> bool:
    """Empty, or a word such as 미상 that stands for no value."""
    return not cell or bool(pattern("blank").fullmatch(cell))


def has_decimal_comma(cell: str) -> bool:
    """Such as 2,5. Before three digits, a comma may mark thousands."""
    return bool(_DECIMAL_COMMA.fullmatch(cell))


def read_serial(cell: str) -> Moment | None:
    """A spreadsheet's count of days, for the years 2000 to 2099."""
    if (days := plain_number(cell)) is None or "," in cell or not 36_526 <= days < 73_051:
        return None
    moment = datetime(1899, 12, 30) + timedelta(seconds=round(days * DAY))
    return read_moment(f"{moment.date() if days == int(days) else moment}")


def _whole(cell: str) -> list[Mention]:
    """The cell's values, if it holds nothing else."""
    if len(cell) > _LONGEST or not any(map(str.isdigit, cell)):
        return []
    found, at = scan(cell), 0
    for mention in found:
        if cell[at : mention.lead].strip(" (),.$£€₩"):
            return []
        at = mention.reach
    return [] if cell[at:].strip(" ().") else found


@lru_cache(maxsize=1 << 16)
def read_quantity(cell: str) -> Quantity | None:
    if (number := plain_number(cell)) is not None:
        return Quantity(number, "", cell)
    if _SCIENTIFIC.fullmatch(cell) or has_decimal_comma(cell):
        text = f"{Decimal(cell.replace(',', '.')):f}"  # as a report can quote it
        return Quantity(Decimal(text), "", text)
    match _whole(cell):
        case [one] if one.kind in ("number", "duration", "position") and one.number is not None:
            return None if one.weak or one.hedge else Quantity(one.number, one.unit, cell)
    return None


@lru_cache(maxsize=1 << 16)
def read_moment(cell: str, bare: bool = False) -> Moment | None:
    """With `bare`, 0730 is a time."""
    if bare and (clock := BARE_CLOCK.fullmatch(cell)):
        return Moment(None, 3600 * int(clock[1]) + 60 * int(clock[2]), cell)
    if cell and (usual := _USUAL.fullmatch(cell)):
        year, month, day, hour, minute, second = (int(part or 0) for part in usual.groups())
        seconds = 3600 * hour + 60 * minute + second if usual[4] else None
        return _moment((year, month, day) if usual[1] else None, seconds, cell)
    if bare and " " in cell and (clock := BARE_CLOCK.fullmatch(cell.rpartition(" ")[2])):
        dated = read_moment(cell.rpartition(" ")[0])
        return dated and Moment(dated.day, 3600 * int(clock[1]) + 60 * int(clock[2]), cell)
    found = [] if plain_number(cell) is not None else _whole(cell)
    if not found or any(one.kind not in ("date", "time", "weekday") for one in found):
        return None
    dates = [one.dates[0] for one in found if one.dates]
    clocks = [int(one.number) for one in found if one.kind != "weekday" and one.number is not None]
    return _moment(dates[0] if dates else None, clocks[0] if clocks else None, cell)


def _moment(parts: tuple[int | None, ...] | None, seconds: int | None, cell: str) -> Moment | None:
    try:
        return Moment(date(*(part or 0 for part in parts)) if parts else None, seconds, cell)
    except ValueError:
        return None
