"""Bar charts of what came in, what drifted and how the runs ended, by day."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from warehouse.history.axes import Tick, ValueAxis
from warehouse.history.queries import ask
from warehouse.store.engine import Connection

LEFT, RIGHT, TOP, BOTTOM = 50, 346, 8, 112
_MOST_BARS, _WIDEST_BAR = 50, 28


@dataclass(frozen=True)
class Subject:
    """`series` maps what is stacked, bottom first, to its colour. `merge` joins a bar's days."""

    title: str
    series: dict[str, str]
    merge: Callable[[Iterable[float]], float] = sum


_SUBJECTS = (
    Subject("Rows taken", {"taken": "blue"}),
    Subject("Bad rows", {"quarantined": "amber", "in refused files": "red"}),
    Subject("Runs", {"completed": "green", "failed": "red", "crashed": "plum", "running": "grey"}),
    Subject("Drift in the logs", {"new": "blue", "vanished": "amber", "no fresh data": "grey"}),
    Subject("Unknown tokens, highest %", {"unknown tokens": "plum"}, max),
    Subject("Over-long tables, highest %", {"over-long tables": "plum"}, max),
)


@dataclass(frozen=True)
class Bar:
    x: float
    y: int
    width: float
    height: int
    colour: str
    label: str


@dataclass(frozen=True)
class BarChart:
    subject: Subject
    bars: list[Bar]
    ticks: list[Tick]


@dataclass(frozen=True)
class Calendar:
    first: date
    last: date

    @property
    def days_per_bar(self) -> int:
        return math.ceil(((self.last - self.first).days + 1) / _MOST_BARS)

    def slot(self, day: date) -> int:
        return (day - self.first).days // self.days_per_bar

    def label(self, slot: int) -> str:
        start = self.first + timedelta(slot * self.days_per_bar)
        end = min(self.last, start + timedelta(self.days_per_bar - 1))
        return str(start) if start == end else f"{start} to {end}"


@dataclass(frozen=True)
class Activity:
    calendar: Calendar
    charts: list[BarChart]


def activity(connection: Connection) -> Activity | None:
    if not (days := ask(connection, "activity")):
        return None
    calendar = Calendar(days[0]["day"], days[-1]["day"])
    amounts: dict[tuple[int, str], list[float]] = defaultdict(list)
    for row in days:
        amounts[calendar.slot(row["day"]), row["series"]].append(row["amount"])
    return Activity(calendar, [_chart(subject, calendar, amounts) for subject in _SUBJECTS])


def _chart(
    subject: Subject, calendar: Calendar, amounts: dict[tuple[int, str], list[float]]
) -> BarChart:
    stacks = [
        {name: subject.merge(amounts.get((slot, name), [0])) for name in subject.series}
        for slot in range(calendar.slot(calendar.last) + 1)
    ]
    values = ValueAxis.around(0, max(sum(stack.values()) for stack in stacks), 3, TOP, BOTTOM)
    room = (RIGHT - LEFT) / len(stacks)
    width = round(min(_WIDEST_BAR, 0.8 * room), 1)
    bars = []
    for slot, stack in enumerate(stacks):
        x, y = round(LEFT + (slot + 0.5) * room - width / 2, 1), BOTTOM
        for name, amount in stack.items():
            if amount:
                height = max(2, BOTTOM - values.place(amount))  # one failure must still show
                y -= height
                label = f"{calendar.label(slot)}, {name}: {round(amount, 2):,.10g}"
                bars.append(Bar(x, y, width, height, subject.series[name], label))
    counts = subject.merge is sum
    ticks = [tick for tick in values.ticks() if not (counts and "." in tick.label)]
    return BarChart(subject, bars, ticks)
