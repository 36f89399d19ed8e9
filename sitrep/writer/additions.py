"""A template's further sentences, each said only of the tables that give cause for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitrep.facts.evaluation import holds, select
from sitrep.facts.expressions import Expression, Field, Pick, one_of, within
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.writer.counters import Counters
from sitrep.writer.slots import Formula, Part, Slot, fill

MOST_REPEATS = 50
# They stand among the parts, around those that are repeated.
OPENS, CLOSES = Formula("rows", "[["), Formula("rows", "]]")


@dataclass(frozen=True)
class Addition:
    """With `each`, the text is repeated for each of a field's cells, or for each row."""

    parts: tuple[Part, ...]
    condition: Expression | None = None
    each: Field | None = None
    origin: str = ""

    def said_of(self, sheet: Sheet, counters: Counters) -> list[Part] | None:
        """Its parts for this table. None if its condition fails, or a value is missing."""
        if self.condition and not holds(self.condition, sheet):
            return None
        parts = self._repeated(_groups(self.each, sheet)) if self.each else list(self.parts)
        return parts if parts and is_filled(parts, sheet, counters) else None

    def _repeated(self, groups: Sequence[tuple[Pick, ...]]) -> list[Part]:
        if not 0 < len(groups) <= MOST_REPEATS:
            return []
        marks = [
            (at, " " * part.spaced)
            for at, part in enumerate(self.parts)
            if isinstance(part, Slot) and part.reference in (OPENS, CLOSES)
        ]
        if not marks:
            return [part for picks in groups for part in _narrowed(self.parts, picks)]
        (start, space), (end, _) = marks
        parts = list(self.parts[:start])
        for at, picks in enumerate(groups):
            parts += [", " if at else space, *_narrowed(self.parts[start + 1 : end], picks)]
        return [*parts, *self.parts[end + 1 :]]


def is_filled(parts: Sequence[Part], sheet: Sheet, counters: Counters) -> bool:
    return all(fill(one, sheet, counters) is not None for one in parts if isinstance(one, Slot))


def _groups(each: Field, sheet: Sheet) -> list[tuple[Pick, ...]]:
    """What picks the rows of each repeat: the earliest row first, or the commonest cell."""
    rows = sheet.in_time_order(select(each.picks, sheet, each.name))
    if not each.name:
        return [(sheet.place_of(row),) for row in rows[: MOST_REPEATS + 1]]
    column = sheet.columns.get(each.name)
    cells = Counter(column.cells[row] for row in rows).most_common() if column else ()
    return [(*each.picks, one_of(each.name, (cell,))) for cell, _ in cells if cell]


def _narrowed(parts: Sequence[Part], picks: tuple[Pick, ...]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Slot) and isinstance(own := part.reference, Formula):
            expression = str(within(parse(own.expression), picks))
            yield part._replace(reference=own._replace(expression=expression))
        else:
            yield part
