"""One metric on one report type over time, as SVG paths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from warehouse.history.axes import Tick, TimeAxis, ValueAxis

TOP, BOTTOM = 30, 300
_BREAK = 252
# In drawing order. A run's three scores stand side by side, so that no interval hides another.
_SIDES = {"baseline": 0, "challenger": 1, "champion": -1}


@dataclass(frozen=True)
class Score:
    time: datetime
    role: str
    model_id: str
    value: float
    low: float
    high: float
    n: int
    eval_set_id: str
    signature: str


@dataclass(frozen=True)
class Trace:
    """`line` joins scores that are comparable, and `gaps` those that are not.

    `points` has `RUN:VALUE` for each dot, where RUN counts the runs that are drawn.
    """

    role: str
    points: str
    dots: str
    intervals: str
    line: str
    gaps: str


@dataclass(frozen=True)
class Plot:
    """`axis_break` is set where the baseline lies so far below that it has a scale of its own."""

    metric: str
    slice: str
    ticks: list[Tick]
    axis_break: int | None
    traces: list[Trace]
    new_signatures: list[Tick]
    latest: list[Score]


def plot(
    metric: str,
    slice: str,
    scores: Sequence[Score],
    times: TimeAxis,
    shift: int,
    runs: Mapping[datetime, int],
) -> Plot:
    upper, lower = _value_axes(scores)
    traces = [
        _trace(own, times, lower if lower and role == "baseline" else upper, side * shift, runs)
        for role, side in _SIDES.items()
        if (own := [score for score in scores if score.role == role])
    ]
    new_signatures = [
        Tick((times.place(old.time) + times.place(new.time)) // 2, new.signature)
        for old, new in pairwise(scores)
        if old.signature != new.signature
    ]
    ticks = upper.ticks() + (lower.ticks() if lower else [])
    latest = [score for score in scores if score.time == scores[-1].time]
    return Plot(metric, slice, ticks, _BREAK if lower else None, traces, new_signatures, latest)


def _value_axes(scores: Sequence[Score]) -> tuple[ValueAxis, ValueAxis | None]:
    def extent(some: Sequence[Score]) -> tuple[float, float]:
        return min(score.low for score in some), max(score.high for score in some)

    baseline = [score for score in scores if score.role == "baseline"]
    models = [score for score in scores if score.role != "baseline"]
    if baseline and models:
        upper = ValueAxis.around(*extent(models), 6, TOP, _BREAK - 14)
        lower = ValueAxis.around(*extent(baseline), 1, _BREAK + 14, BOTTOM)
        if upper.low - lower.high > (upper.high - upper.low) / 4:
            return upper, lower
    return ValueAxis.around(*extent(scores), 6, TOP, BOTTOM), None


def _trace(
    scores: Sequence[Score],
    times: TimeAxis,
    values: ValueAxis,
    shift: int,
    runs: Mapping[datetime, int],
) -> Trace:
    points = [(times.place(one.time) + shift, values.place(one.value), one) for one in scores]
    line: list[str] = []
    gaps: list[str] = []
    for (x, y, old), (next_x, next_y, new) in pairwise(points):
        comparable = (old.eval_set_id, old.signature) == (new.eval_set_id, new.signature)
        (line if comparable else gaps).append(f"M{x} {y}l{next_x - x} {next_y - y}")
    dots = "".join(f"M{x} {y}h0" for x, y, _ in points)
    intervals = "".join(
        f"M{x} {values.place(one.low)}V{values.place(one.high)}"
        for x, _, one in points
        if one.high > one.low
    )
    told = " ".join(f"{runs[one.time]}:{one.value:.2f}" for one in scores)
    return Trace(scores[0].role, told, dots, intervals, "".join(line), "".join(gaps))
