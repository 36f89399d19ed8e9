"""Where times and values fall in a chart, and the labels along its edges."""

import math
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Tick:
    place: int
    label: str


@dataclass(frozen=True)
class TimeAxis:
    first: datetime
    last: datetime
    left: int
    right: int

    def place(self, time: datetime) -> int:
        share = (time - self.first) / (self.last - self.first) if self.last > self.first else 0.5
        return round(self.left + share * (self.right - self.left))

    def ticks(self, most: int = 6) -> list[Tick]:
        span = self.last - self.first
        style = "%Y-%m-%d" if span.days >= most else "%Y-%m-%d %H:%M"
        times = (self.first + span * step / (most - 1) for step in range(most))
        labelled = {time.astimezone().strftime(style): time for time in times}
        return [Tick(self.place(time), label) for label, time in labelled.items()]


@dataclass(frozen=True)
class ValueAxis:
    low: float
    high: float
    step: float
    top: int
    bottom: int

    @classmethod
    def around(cls, low: float, high: float, steps: int, top: int, bottom: int) -> "ValueAxis":
        """An axis with round ends, and about `steps` round steps between them."""
        if high - low < 1:
            low = max(0, high - 1)
            high = low + 1
        rough = (high - low) / steps
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        return cls(math.floor(low / step) * step, math.ceil(high / step) * step, step, top, bottom)

    def place(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low)
        return round(self.bottom - share * (self.bottom - self.top))

    def ticks(self) -> list[Tick]:
        steps = round((self.high - self.low) / self.step)
        values = (self.low + step * self.step for step in range(steps + 1))
        return [Tick(self.place(value), f"{value:,.10g}") for value in values]
