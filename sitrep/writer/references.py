"""What a writer of workspace format 1 holds: references to cells, and its guard's knowledge."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from sitrep.checker.coverage import Coverage
from sitrep.checker.lexicon import Lexicon, Usage
from sitrep.data.table import Table
from sitrep.facts.data import EXACT
from sitrep.facts.forms import spell
from sitrep.facts.numerals import plain_number
from sitrep.facts.report import Value

_ROW_COUNT = "row count"
_COMPUTED = ("total", "minimum", "maximum", _ROW_COUNT)


class Reference(NamedTuple):
    """`pick` is `first` or `last` (of the filled cells), a row number, or an aggregate's name."""

    field: str
    pick: str = "first"
    form: str = ""

    def value(self, table: Table, start: int = 0) -> Value | None:
        """What this reference reads in `table`, placed at `start`; None if it is not there."""
        cell, row = self._cell(table)
        if not (text := spell(cell, self.form)):
            return None
        how = (self.pick * (self.pick in _COMPUTED), self.form * (text != cell))
        derived = ", ".join(filter(None, how)) or None
        return Value(text, start, start + len(text), self.field or None, row, derived)

    def _cell(self, table: Table) -> tuple[str, int | None]:
        cells = table.column(self.field)
        if self.pick == _ROW_COUNT:
            return str(len(table.rows)), None
        if self.pick.isdigit():
            return (
                (cells[int(self.pick)], int(self.pick))
                if int(self.pick) < len(cells)
                else ("", None)
            )
        filled = [(cell, row) for row, cell in enumerate(cells) if cell]
        if filled and self.pick in ("first", "last"):
            return filled[0 if self.pick == "first" else -1]
        amounts = [own for cell, _ in filled if (own := plain_number(cell)) is not None]
        if not filled or len(amounts) < len(filled):
            return "", None
        if self.pick == "total":
            return f"{reduce(EXACT.add, amounts, Decimal(0)):f}", None
        return filled[amounts.index(min(amounts) if self.pick == "minimum" else max(amounts))]


@dataclass(frozen=True)
class _Names:
    known: tuple[str, ...] = ()
    common: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Fields:
    cues: dict[str, dict[str, str]] = field(default_factory=dict)
    expected: dict[str, tuple[str, ...]] = field(default_factory=dict)
    always: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredGuard:
    names: _Names = field(default_factory=_Names)
    coverage: _Fields = field(default_factory=_Fields)
    bearings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    checked_directions: tuple[str, ...] = ()

    def lexicon(self) -> Lexicon:
        """The same knowledge, as the checker takes it."""
        return Lexicon({name: self._usage(name) for name in self.coverage.expected})

    def _usage(self, report_type: str) -> Usage:
        common = self.names.common.get(report_type, ())
        return Usage(
            roles=dict.fromkeys(self.bearings.get(report_type, ()), "heading"),
            names={"": tuple(name for name in self.names.known if name.lower() not in common)},
            coverage=Coverage(self.coverage.cues[report_type], self.coverage.expected[report_type]),
        )
