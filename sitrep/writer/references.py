"""References to a table's values: a cell, or something computed from a column."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from sitrep.table import Table
from sitrep.writer.bearings import COMPASS, compass_point
from sitrep.writer.forms import EXACT, forms, number
from sitrep.writer.report import Value

ROW_COUNT = "row count"
_AGGREGATES = ("total", "minimum", "maximum")


class Reference(NamedTuple):
    """`pick` is `first` or `last` (of the filled cells), a row number, or an aggregate's name."""

    field: str
    pick: str = "first"
    form: str = ""

    @property
    def derived(self) -> str | None:
        computed = self.pick if self.pick in (*_AGGREGATES, ROW_COUNT) else ""
        return ", ".join(filter(None, (computed, self.form))) or None

    def value(self, table: Table, start: int = 0) -> Value | None:
        """What this reference reads in `table`, placed at `start`; None if it is not there."""
        cell, row = _pick(table, self.field, self.pick)
        text = compass_point(cell) if self.form == COMPASS else forms(cell).get(self.form)
        if not text and self.form.startswith("rounded"):
            # A number with fewer decimals than that needs no rounding.
            text = forms(cell).get(
                "thousands marks" if "thousands" in self.form else "plain number"
            )
        if not text:
            return None
        derived = self._replace(form="").derived if text == cell else self.derived
        return Value(text, start, start + len(text), self.field or None, row, derived)


def spellings(table: Table, bearings: Collection[str]) -> Iterator[tuple[str, Reference]]:
    """Every text that the table vouches for, with a reference that gives it; plainest first."""
    picks = [(field, "first") for field in table.fields]
    if len(table.rows) > 1:
        later = ("last", *map(str, range(1, len(table.rows))))
        picks += [(field, pick) for pick in later for field in table.fields]
        picks += [("", ROW_COUNT)]
        picks += [(field, pick) for pick in _AGGREGATES for field in table.fields]
    cells = [(field, pick, _pick(table, field, pick)[0]) for field, pick in picks]
    yield from ((cell, Reference(field, pick)) for field, pick, cell in cells if cell)
    for field, pick, cell in cells:
        for form, text in forms(cell).items():
            if form and text:
                yield text, Reference(field, pick, form)
        if field in bearings and pick not in _AGGREGATES and (point := compass_point(cell)):
            yield point, Reference(field, pick, COMPASS)


def _pick(table: Table, field: str, pick: str) -> tuple[str, int | None]:
    if pick == ROW_COUNT:
        return str(len(table.rows)), None
    if pick.isdigit():
        there = field in table.fields and int(pick) < len(table.rows)
        return (
            (table.rows[int(pick)][table.fields.index(field)], int(pick)) if there else ("", None)
        )
    filled = [(cell, row) for row, cell in enumerate(table.column(field)) if cell]
    if not filled:
        return "", None
    if pick in ("first", "last"):
        return filled[0 if pick == "first" else -1]
    amounts = [amount for cell, _ in filled if (amount := number(cell)) is not None]
    if len(amounts) < len(filled):
        return "", None
    if pick == "total":
        return f"{reduce(EXACT.add, amounts, Decimal(0)):f}", None
    return filled[amounts.index(min(amounts) if pick == "minimum" else max(amounts))]
