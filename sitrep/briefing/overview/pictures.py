"""The timeline's and the map's shapes, for the page's SVG and the document's pictures alike.

A side is told by its shape and its kind of line, and a measure by how the shape is filled. Colour
only repeats the side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil, cos, log10, pi, sin

from sitrep.briefing.overview.clock import number_text, written
from sitrep.briefing.overview.contents import ENTITIES, EVENTS, KINDS, Lane, Map, Mark, Point
from sitrep.briefing.overview.tables import Tables
from sitrep.briefing.overview.timeline import round_step
from sitrep.facts.data import DAY

SYMBOLS: tuple[tuple[Point, ...], ...] = (
    tuple((round(cos(at * pi / 10), 3), round(sin(at * pi / 10), 3)) for at in range(20)),
    ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, 1.25), (-1.15, -0.8), (1.15, -0.8)),
    ((0, -1.25), (1.15, 0.8), (-1.15, 0.8)),
)
FILLS = ("solid", "dotted", "hollow")  # for the weightiest measure, the next, and the rest
LEFT, PLOT_WIDTH, LANE, BAR = 150, 770, 26, 22

_RADII = {"solid": 4.4, "dotted": 4.0, "hollow": 3.2, "faint": 1.7, "end": 3.2}
_LONGEST_LABEL = 20


@dataclass(frozen=True)
class Symbol:
    """`look` indexes SYMBOLS and the colours. `fill` is of FILLS, `faint`, or a track's `end`."""

    look: int
    fill: str
    radius: float


@dataclass(frozen=True)
class Bars:
    """Each bar is its left edge, top, width and height within the lane's plot."""

    name: str
    look: int | None
    is_first: bool
    highest: str
    bars: tuple[tuple[float, float, float, float], ...]

    @property
    def short_name(self) -> str:
        widths = [1 + (not letter.isascii()) for letter in self.name]
        kept = sum(sum(widths[: at + 1]) <= _LONGEST_LABEL for at in range(min(len(widths), 40)))
        return self.name if kept == len(self.name) else f"{self.name[: kept - 1]}…"


class Pictures:
    def __init__(self, tables: Tables) -> None:
        self._overview, self._say = tables.overview, tables.say
        own = [one for one in self._overview.measures if one.name not in (EVENTS, ENTITIES, KINDS)]
        ranked = sorted(own, key=lambda one: -one.weight)
        drawn = {n for own in self._overview.maps for mark in own.marks for n, _ in mark.amounts}
        ranked = ranked if any(one.name in drawn for one in ranked) else []
        self._fills = {one.name: FILLS[min(at, len(FILLS) - 1)] for at, one in enumerate(ranked)}

    def look(self, side: str | None) -> int:
        """The last is shared by rows with no side, and by sides past the fourth."""
        sides, last = self._overview.sides, len(SYMBOLS) - 1
        if not any(sides):
            return 0
        return min(sides.index(side), last) if side and side in sides else last

    def symbol(self, mark: Mark) -> Symbol:
        measure, amount = mark.amounts[0]
        plain = "faint" if self._fills else "hollow"
        fill, growth = self._fills.get(measure, plain), min(2, 1 + 0.5 * log10(max(1, amount)))
        if mark.name is not None:
            fill, growth = "end" if mark.is_end else "faint", 1
        return Symbol(self.look(mark.side), fill, round(_RADII[fill] * growth, 1))

    def marks(self, drawn: Map) -> list[tuple[int, Mark, Symbol]]:
        """With their indexes, in the order of drawing: what matters most lies on top."""
        order = ("faint", "end", *FILLS[::-1])
        own = [(at, mark, self.symbol(mark)) for at, mark in enumerate(drawn.marks)]
        return sorted(own, key=lambda one: (order.index(one[2].fill), -one[2].radius))

    def title(self, mark: Mark) -> str:
        who = " ".join(filter(None, (self._say.side(mark.side), mark.name)))
        amounts = (f"{self._say.measure(name)} {number_text(n)}" for name, n in mark.amounts)
        return ": ".join(filter(None, (who, ", ".join(amounts))))

    @cached_property
    def legend(self) -> list[tuple[Symbol, str]]:
        marks = [mark for drawn in self._overview.maps for mark in drawn.marks]
        names: dict[tuple[int, str], list[str]] = {}
        for side in self._overview.sides:
            if any(self._overview.sides) and any(mark.side == side for mark in marks):
                names.setdefault((self.look(side), "end"), []).append(self._say.side(side))
        look, fills = -1 if names else 0, {self.symbol(mark).fill for mark in marks}
        shown = {name for mark in marks for name, _ in mark.amounts}
        for measure, fill in self._fills.items():
            if fill in fills and measure in shown:
                names.setdefault((look, fill), []).append(self._say.measure(measure))
        plain = {"faint": self._say("other_rows"), "end": self._say("last_position")}
        plain |= {} if self._fills else {"hollow": self._say.measure(EVENTS)}
        names |= {(look, fill): [name] for fill, name in plain.items() if fill in fills}
        return [
            (Symbol(look, fill, 2.4 if fill == "faint" else 5), ", ".join(own))
            for (look, fill), own in names.items()
        ]

    @property
    def map_notes(self) -> str:
        marks = [mark for drawn in self._overview.maps for mark in drawn.marks]
        has_lines = any(m.paths for m in marks) or any(m.trails for m in self._overview.maps)
        notes = {"map_note": any(mark.name is None for mark in marks), "lines_note": has_lines}
        return " ".join(self._say(name) for name, is_due in notes.items() if is_due)

    @cached_property
    def lanes(self) -> list[Bars]:
        """The lanes of one measure share a scale."""
        assert self._overview.timeline
        lanes = self._overview.timeline.lanes
        found = []
        for at, lane in enumerate(lanes):
            kin = [one for one in lanes if _scale_of(one) == _scale_of(lane)]
            values = [value for one in kin for value in one.values if value is not None]
            own = [value for value in lane.values if value is not None] or [0]
            is_mean = lane.kind == "mean"
            low, high = (min(own), max(own)) if is_mean else (min([0, *values]), max([0, *values]))
            ends = dict.fromkeys(
                _brief(value, lane) for value in (min(own), max(own))[not is_mean :]
            )
            found.append(
                Bars(
                    self.lane_name(lane),
                    self.look(lane.side) if lane.is_of_side else None,
                    not at or _scale_of(lanes[at - 1]) != _scale_of(lane),
                    " – ".join(ends),
                    tuple(_bars(lane, low, high)),
                )
            )
        return found

    def lane_name(self, lane: Lane) -> str:
        if lane.kind != "measure":
            is_mean = lane.kind == "mean"
            return self._say("mean", lane.subject) if is_mean else self._say.cell(lane.subject)
        has_more = len(self._overview.sides) > 4
        side = self._say.cell(lane.side, "other_sides" if has_more else "no_side")
        return f"{self._say.measure(lane.subject)} {side * lane.is_of_side}".strip()

    def ticks(self) -> Iterator[tuple[float, str]]:
        """Pixels from the plot's left edge, with labels."""
        timeline, span = self._overview.timeline, self._overview.span
        assert timeline and span
        length = timeline.step * len(timeline.places)
        step = round_step(max(timeline.step, length / 9), span.kind)
        for index in range(ceil(timeline.start / step), int((timeline.start + length) // step) + 1):
            time = index * step
            is_midnight = span.kind == "dated" and not time % DAY
            label = written(span.kind, time, DAY if is_midnight else step, with_day=False)
            yield round((time - timeline.start) / length * PLOT_WIDTH, 1), label

    def stretches(self) -> Iterator[tuple[str, str, str]]:
        """Where each starts and ends, and what its lanes hold."""
        timeline, span = self._overview.timeline, self._overview.span
        assert timeline and span
        is_long = span.start // DAY != span.end // DAY
        for at in range(len(timeline.places)):
            times = (timeline.start + (at + more) * timeline.step for more in (0, 1))
            start, end = (written(span.kind, time, timeline.step, is_long) for time in times)
            filled = ((lane, value) for lane in timeline.lanes if (value := lane.values[at]))
            yield start, end, ", ".join(f"{self.lane_name(n)} {_brief(v, n)}" for n, v in filled)

    @property
    def timeline_note(self) -> str:
        timeline, span = self._overview.timeline, self._overview.span
        assert timeline and span
        counted = f"{span.fields[0]} {number_text(timeline.step)}"
        step = counted if span.kind == "count" else self._say.duration(timeline.step)
        return self._say("timeline_note", step)


def _scale_of(lane: Lane) -> tuple[str, str]:
    return lane.kind, lane.subject * (lane.kind != "event")


def _brief(value: float, lane: Lane) -> str:
    """A mean has three figures."""
    return number_text(float(f"{value:.3g}") if lane.kind == "mean" else value)


def _bars(lane: Lane, low: float, high: float) -> Iterator[tuple[float, float, float, float]]:
    width, pixels = PLOT_WIDTH / len(lane.values), BAR / (high - low or 1)
    for at, value in enumerate(lane.values):
        left, across = round(at * width + 0.6, 1), round(width - 1.2, 1)
        if lane.kind == "mean":  # its scale does not start at 0, so it has no bar to stand on
            if value is not None:
                yield left, round(LANE - 3 - (value - low) * pixels * 0.85, 1), across, 2.5
        elif value:
            height = max(1.5, abs(value) * pixels)  # a single event stays visible
            top = LANE + low * pixels - height * (value > 0)
            yield left, round(top, 1), across, round(height, 1)
