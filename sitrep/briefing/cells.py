"""Which cells of its table an expression reads."""

from collections.abc import Iterator

from sitrep.facts.data import LATITUDE, LONGITUDE
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Call, Expression, Field, names_in
from sitrep.facts.sheet import Sheet

# A column's place and the rows in it. None stands for all.
Cells = tuple[int | None, tuple[int, ...] | None]

_OF_POSITIONS = ("distance", "path", "bearing")


def cells_read(expression: Expression, sheet: Sheet) -> tuple[Cells, ...]:
    """Those that give its value, and beside them those that picked their rows."""
    fields = sheet.table.fields
    found: list[Cells] = []
    for names, rows in _read(expression, sheet):
        own = None if len(rows) == len(sheet.table.rows) else rows
        found += [(fields.index(name), own) for name in names if name in fields]
        found += [(None, own)] * (not names)
    return tuple(dict.fromkeys(found))


def _read(
    expression: Expression, sheet: Sheet, positions: bool = False
) -> Iterator[tuple[list[str], tuple[int, ...]]]:
    if isinstance(expression, Field):
        names = list(names_in(expression))
        names += [one.name for one in sheet.having(LATITUDE, LONGITUDE)] if positions else []
        yield names, select(expression.picks, sheet, expression.name)
    elif isinstance(expression, Call):
        for argument in expression.arguments:
            yield from _read(argument, sheet, expression.name in _OF_POSITIONS)
