"""Dates that a table gives with no year, such as 3.21 14:00 or 02 Feb."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from sitrep.facts.cells import is_blank, read_moment
from sitrep.facts.data import NO_YEAR, Moment
from sitrep.facts.language import expanded, is_hangul, pattern
from sitrep.facts.roles import Role, read_header
from sitrep.facts.scanner import scan

MONTH_AND_DAY = re.compile(expanded(r"(<month>)(?:/|\. ?)(<day>)(?:\.(?!\d))?"))
_LONGEST, _SAMPLE = 24, 24


@lru_cache(maxsize=1 << 14)
def read_yearless(cell: str) -> Moment | None:
    if len(cell) > _LONGEST:
        return None
    if figures := MONTH_AND_DAY.match(cell):
        month, day, end = int(figures[1]), int(figures[2]), figures.end()
    else:
        worded = next((one for one in scan(cell)[:1] if one.dates and not one.lead), None)
        if not worded or worded.dates[0][0]:
            return None
        month, day, end = worded.dates[0][1] or 0, worded.dates[0][2] or 0, worded.reach
    rest = cell[end:].strip()
    clock = read_moment(rest, True) if rest else Moment(None, None)
    try:
        return Moment(date(NO_YEAR, month, day), clock.seconds, cell) if clock else None
    except ValueError:
        return None


def yearless_role(field: str, cells: Sequence[str]) -> Role | None:
    """3.21 alone is a date only under a header that says so. In figures, the month is known to
    come first only in Korean. Rows that pass New Year have no known order."""
    first = next((cell for cell in cells[:_SAMPLE] if not is_blank(cell)), "")
    if not first[:1].isalnum() or not (moment := read_yearless(first)):
        return None
    header = read_header(field)
    if MONTH_AND_DAY.match(first):
        is_headed = not header.unit and ("date" in header.says or pattern("day").search(field))
        is_said = moment.seconds is not None or first.endswith(".") or is_headed
        if not is_said or not any(map(is_hangul, field)):
            return None
    moments = [read_yearless(cell) for cell in set(cells) if not is_blank(cell)]
    months = {one.day.month for one in moments if one and one.day}
    if None in moments or (months >= {1, 12} and 6 not in months):
        return None
    return Role("time" if any(one and one.seconds is not None for one in moments) else "date")
