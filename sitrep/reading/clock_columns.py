"""Finds the columns that give a grouped row its moment, where the settings leave them open."""

from __future__ import annotations

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.roles import read_header
from sitrep.interface.errors import InputError
from sitrep.reading.cleaning import clean
from sitrep.reading.dates import DATE, WEEKDAY
from sitrep.reading.grid import Grid
from sitrep.reading.source import FieldRule, Grouping
from sitrep.reading.strings import matches

_SAMPLE = 200
_DAY = rf"^(?:{DATE}){WEEKDAY}(?:[ T]0?0:00(?::00)?)?$"
_CLOCK = r"\d:\d\d|\d ?시|^\d{3,6}Z?$|^\d{8}T?\d{4}|^\d{6,8} ?[A-Z] ?[A-Z]{3}"
_TIME_OF_DAY = r"(?i)^(오전|오후|[AP]M)? ?(\d\d?(:\d\d| ?시| ?[AP])|\d{3,6}(\.\d+)?시? ?(Z|KST)?$)"


def clock_columns(
    grid: Grid, places: Mapping[str, int], rules: Mapping[str, FieldRule], group: Grouping
) -> tuple[str | None, str | None, bool]:
    """Among `places`: the column of times, that of their days, and whether a time needs a day."""
    first = next((block.columns for block in grid.blocks() if len(block.lines)), None)
    if first is None:
        return group.time, group.date, False
    samples = {name: _sample(first[place]) for name, place in places.items()}

    def rule(name: str) -> FieldRule:
        return rules.get(name, FieldRule())

    def mostly(name: str, pattern: str) -> bool:
        return bool(2 * matches(samples[name], pattern).sum() > len(samples[name]))

    def is_day(name: str) -> bool:
        says = read_header(name).says
        named = "date" in says and "time" not in says and mostly(name, r"\d")
        return rule(name).type == "date" or mostly(name, _DAY) or named

    def is_time(name: str) -> bool:
        said = "time" in read_header(name).says or mostly(name, r"\d:\d\d")
        return rule(name).read_as == "time" or (said and mostly(name, _CLOCK))

    others = [name for name in places if name not in group.by and rule(name).type != "text"]
    times = (name for name in others if is_time(name) and not mostly(name, _DAY))
    time = group.time or next(times, None) or next(filter(is_day, others), None)
    if time is None or rule(time).read_as in ("number", "date") or rule(time).start:
        return time, group.date, False
    needs_day = bool(matches(samples[time], _TIME_OF_DAY).any())
    if group.date or not needs_day:
        return time, group.date, needs_day
    if any(is_day(name) for name in group.by):
        return time, None, False
    days = [name for name in others if name != time and is_day(name)]
    beside = [name for name in days if abs(places[name] - places[time]) == 1]
    if len(days) > 1 and len(beside) != 1 and group.time:
        raise InputError(
            f"{time} holds times of day, and their day may be in {' or '.join(days)}. "
            "Set group.date to the right column."
        )
    return time, next(iter(beside or days), None), True


def _sample(cells: pa.Array) -> pa.Array:
    """Without words alone, such as a footnote or 미상."""
    filled = clean(cells.filter(pc.not_equal(cells, ""))[:_SAMPLE])
    return filled.filter(matches(filled, r"\d"))
