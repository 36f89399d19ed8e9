"""Which column gives a row's side, category, entity and event: as set, or else from its header."""

from itertools import islice

import numpy as np

from sitrep.briefing.overview.log import REPORT_TYPE, Log
from sitrep.briefing.overview.settings import Measure, OverviewSettings
from sitrep.facts.expressions import Field, call
from sitrep.facts.language import pattern
from sitrep.facts.roles import YEARS, read_header

LOSS_WEIGHT = 10

_MOSTLY = 0.9
_MOST_SIDES, _MOST_KINDS, _MOST_STATES, _MOST_TOTALS, _MOST_LEVELS = 6, 60, 20, 4, 4


def settled(log: Log, given: OverviewSettings | None) -> OverviewSettings:
    """A source that has settings keeps them. Else its report types are the categories."""
    settings = given or _from_headers(log)
    is_mixed = len(log.coded(REPORT_TYPE).cells) > 1
    category = settings.category or settings.event or (REPORT_TYPE if is_mixed else None)
    category = REPORT_TYPE if is_mixed and not given else category
    states = settings.states or tuple(_saying(log, "state", _MOST_STATES, 0))
    return settings.model_copy(update={"category": category, "states": states})


def _from_headers(log: Log) -> OverviewSettings:
    parts: dict[str, str] = {}
    for part, word, most in (
        ("event", "event", _MOST_KINDS),
        ("side", "side", _MOST_SIDES),
        ("category", "kind", _MOST_KINDS),
        ("entity", "entity", len(log)),
    ):
        free = [field for field in _saying(log, word, most) if field not in parts.values()]
        if free:
            parts[part] = free[0]
    lost = [
        field
        for field in log.having("number")
        if says(field, "loss") and not says(field, "level") and not log.roles[field].dimension
    ]
    # Named as what they are, a column's total: a header does not say whose loss it is.
    measures = {
        f"total({field})": Measure(
            value=str(call("total", Field(field, ("filled",)))),
            label=(f"{field} 합계", f"Total of {field}"),
            weight=LOSS_WEIGHT,
        )
        for field in lost[:_MOST_TOTALS]
    }
    return OverviewSettings.model_validate(parts | {"measures": measures})


def says(field: str, part: str) -> bool:
    return bool(pattern(part, "parts").search(read_header(field).words))


def _saying(log: Log, word: str, most: int, filled: float = _MOSTLY) -> list[str]:
    return [
        field
        for field in log.texts
        if says(field, word) and log.filled[field] >= filled and len(log.coded(field).cells) <= most
    ]


def levels(log: Log, settings: OverviewSettings, time: str | None) -> list[str]:
    """The first few numbers that readings give, such as a speed: those with a known measure first.
    A clock, a counter and a constant are none, and a log of events or of several types has none."""
    if settings.event or settings.category == REPORT_TYPE:
        return []
    named = {time, settings.side, settings.category, settings.entity, settings.name}
    own = [field for field in log.having("number") if field not in named]
    own = [field for field in own if log.roles[field] != YEARS]
    own.sort(key=lambda field: (log.filled[field] < _MOSTLY, not log.roles[field].dimension))
    return list(islice((field for field in own if _is_level(log, field)), _MOST_LEVELS))


def _is_level(log: Log, field: str) -> bool:
    numbers, header = log.numbers(field), read_header(field)
    steps = np.diff(numbers[np.isfinite(numbers)])
    is_clock = says(field, "elapsed") or not header.says.isdisjoint(("time", "date"))
    is_counter = len(steps) > _MOST_STATES and (steps == 1).all()
    is_running = is_counter or (is_clock and (steps < 0).sum() <= (1 - _MOSTLY) * len(steps))
    return bool(steps.any()) and not is_running and "name" not in header.says
