"""Arranges an overview's figures as a reader sees them, on the page and in the documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, fsum, log10

from sitrep.briefing.overview.clock import number_text
from sitrep.briefing.overview.contents import ENTITIES, EVENTS, KINDS, LEAST, MOST, Figure, Overview
from sitrep.briefing.overview.labels import Words
from sitrep.briefing.settings import Language

_MOST_LINES, _MOST_CHANGES, _MOST_FILES, _MOST_LEADING = 10, 8, 2, 6


@dataclass(frozen=True)
class Sum:
    """Some figures of one measure, by their index, added up. `name` is what stands beside it,
    and `title` says all of what it is."""

    name: str
    title: str
    figures: tuple[int, ...]
    value: float
    change: float = 0

    @property
    def text(self) -> str:
        return number_text(self.value)

    @property
    def difference(self) -> str:
        return f"{'−+'[self.change > 0]}{number_text(abs(self.change))}" if self.change else ""


@dataclass(frozen=True)
class Grid:
    """One side's categories. A measure that has no such rows has None."""

    side: str | None
    name: str
    heads: list[str]
    lines: list[tuple[str, list[Sum | None]]]


class Tables:
    def __init__(self, overview: Overview, language: Language) -> None:
        self.overview, self.say = overview, Words(language, overview)
        self._measures = [one.name for one in overview.measures if one.name != KINDS]
        self._measures.sort(key=lambda name: (name != EVENTS, name != ENTITIES))

    @property
    def name(self) -> str:
        own = self.overview
        return own.exercise_id or (
            self.say("no_exercise") if own.source == "default" else own.source
        )

    @property
    def files(self) -> str:
        names = self.overview.files
        more = self.say("more_files", len(names) - _MOST_FILES) * (len(names) > _MOST_FILES)
        return f"{', '.join(names[-_MOST_FILES:])} {more}".strip()

    @cached_property
    def tiles(self) -> list[tuple[Sum, list[Sum]]]:
        """Each measure's whole, with its sides."""
        tiles = []
        for measure in self._measures:
            own = self._of(measure)
            by_side = self._by(own, lambda figure: figure.side)
            sides = [
                self._sum(self.say.side(side), by_side[side], self.say.side(side))
                for side in self.overview.sides
                if side in by_side and any(by_side)
            ]
            tiles.append((self._sum(self.say.measure(measure), own), sides))
        return tiles

    @cached_property
    def leading(self) -> list[tuple[Sum, list[Sum]]]:
        """The weightiest measure of each side, with its largest categories."""
        weightiest = max(self.overview.measures, key=lambda one: one.weight)
        by_side = self._by(self._of(weightiest.name), lambda figure: figure.side)
        leading = []
        for side in self.overview.sides if weightiest.weight and any(by_side) else ():
            if own := by_side.get(side):
                name, title = self.say.side(side), self.say.measure(weightiest.name)
                parts = self._categories(own, _MOST_LEADING, name)
                is_divided = any(self.overview.figures[at].category for at in own)
                leading.append((self._sum(f"{name} {title}", own, name), parts * is_divided))
        return leading

    @cached_property
    def grids(self) -> list[Grid]:
        figures = self.overview.figures
        divided = [m for m in self._measures if any(figures[at].category for at in self._of(m))]
        every = [at for measure in divided for at in self._of(measure)]
        by_side = self._by(every, lambda figure: figure.side)
        return [self._grid(side, by_side[side]) for side in self.overview.sides if side in by_side]

    def _grid(self, side: str | None, own: list[int]) -> Grid:
        weights = {one.name: one.weight for one in self.overview.measures}
        measures = list(self._by(own, lambda figure: figure.measure))
        by_category = self._by(own, lambda figure: figure.category)

        def rank(category: str | None) -> tuple[object, ...]:
            values = {f.measure: f.value for f in self._figures(by_category[category])}
            order = sorted(measures, key=lambda name: -weights[name or ""])
            return category is None, [-values.get(name or "", 0) for name in order], category

        ranked, name = sorted(by_category, key=rank), self.say.side(side)
        lots = self._lots([(self.say.cell(one), by_category[one]) for one in ranked], _MOST_LINES)
        lines = []
        for label, lot in lots:
            cells = self._by(lot, lambda figure: figure.measure)
            sums = [self._sum("", cells[m], name, label) if m in cells else None for m in measures]
            lines.append((label, sums))
        return Grid(side, name, [self.say.measure(one or "") for one in measures], lines)

    @cached_property
    def kinds(self) -> list[Sum]:
        return self._categories(self._of(KINDS), _MOST_LINES + 2)

    @cached_property
    def ranges(self) -> list[tuple[str, Sum, Sum]]:
        """Rounded to four figures of the larger. The rows have the cells whole."""
        ranges = []
        for ends in zip(self._of(LEAST), self._of(MOST), strict=True):
            figures = self._figures(ends)
            name, size = figures[0].category or "", max(abs(one.value) for one in figures)
            decimals = max(1, 3 - floor(log10(size)))
            low, high = (self._sum("", [at], name) for at in ends)
            low, high = (replace(one, value=round(one.value, decimals)) for one in (low, high))
            unit = self.overview.units.get(name)
            ranges.append((f"{name} ({unit})" if unit else name, low, high))
        return ranges

    @cached_property
    def changes(self) -> list[Sum]:
        """What differs from the last briefing, for each measure and side, the weightiest first."""
        weights = {one.name: one.weight for one in self.overview.measures}
        changes = []
        for measure in sorted(self._measures, key=lambda name: -weights[name]):
            for side, own in self._by(self._of(measure), lambda figure: figure.side).items():
                title = self._sum("", own, self.say.side(side)).title
                changes.append(self._sum(title, own, self.say.side(side)))
        moved = [one for one in changes if one.change]
        # Rows may have moved between categories, with every side's sum as it was.
        for at, one in enumerate(self.overview.figures if not moved else ()):
            if one.before not in (None, one.value):
                names = self.say.side(one.side), self.say.cell(one.category)
                moved.append(self._sum(self._sum("", [at], *names).title, [at], *names))
        return moved[:_MOST_CHANGES]

    @property
    def comparison(self) -> str:
        """What stands before the changes, or in their place."""
        if all(one.before is None for one in self.overview.figures):
            return self.say("first")
        return self.say("differs" if self.changes else "same", self.overview.since)

    @property
    def caveats(self) -> list[str]:
        return list(map(self.say.caveat, self.overview.caveats))

    def _of(self, measure: str) -> list[int]:
        return [at for at, one in enumerate(self.overview.figures) if one.measure == measure]

    def _figures(self, own: Iterable[int]) -> list[Figure]:
        return [self.overview.figures[at] for at in own]

    def _by(
        self, own: Iterable[int], key: Callable[[Figure], str | None]
    ) -> dict[str | None, list[int]]:
        """Without the 0 of a measure that has no rows."""
        found = defaultdict(list)
        for at in own:
            if (figure := self.overview.figures[at]).count or figure.before:
                found[key(figure)].append(at)
        return dict(found)

    def _categories(self, own: list[int], most: int, *about: str) -> list[Sum]:
        by_category = self._by(own, lambda figure: figure.category)
        lots = [(self.say.cell(category), lot) for category, lot in by_category.items()]
        lots.sort(key=lambda one: (-self._sum("", one[1]).value, one[0]))
        return [self._sum(name, lot, *about, name) for name, lot in self._lots(lots, most)]

    def _lots(self, lots: list[tuple[str, list[int]]], most: int) -> list[tuple[str, list[int]]]:
        """Past `most`, the rest share the last line."""
        if len(lots) <= most:
            return lots
        rest = lots[most - 1 :]
        last = self.say("rest", len(rest)), [at for _, lot in rest for at in lot]
        return [*lots[: most - 1], last]

    def _sum(self, name: str, own: Sequence[int], *about: str) -> Sum:
        figures = self._figures(own)
        title = " ".join(filter(None, (*about, self.say.measure(figures[0].measure))))
        value = fsum(one.value for one in figures)
        change = fsum(one.value - one.before for one in figures if one.before is not None)
        return Sum(name, title, tuple(own), value, round(change, 6))
