"""A table of a log."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from sitrep.interface.errors import InputError

DEFAULT_TYPE = "report"


@dataclass(frozen=True)
class Table:
    """The cells that one report is written from. Every cell is text; an empty one is ""."""

    report_type: str
    fields: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    report_id: str = ""
    exercise_id: str = ""

    def __post_init__(self) -> None:
        for row in self.rows:
            if len(row) != len(self.fields):
                raise InputError(f"A row has {len(row)} cells for {len(self.fields)} fields.")

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Mapping[str, object]],
        report_type: str = DEFAULT_TYPE,
        report_id: str = "",
        exercise_id: str = "",
    ) -> Table:
        """Build a table from one mapping a row. A field that is empty in every row is left out."""
        cells = [{_text(field): _text(cell) for field, cell in row.items()} for row in rows]
        named = dict.fromkeys(field for row in cells for field in row)
        fields = tuple(field for field in named if any(row.get(field) for row in cells))
        grid = tuple(tuple(row.get(field, "") for field in fields) for row in cells)
        return cls(_text(report_type), fields, grid, report_id, exercise_id)

    def column(self, field: str) -> tuple[str, ...]:
        """The field's cells from top to bottom; none if the table lacks the field."""
        if field not in self.fields:
            return ()
        index = self.fields.index(field)
        return tuple(row[index] for row in self.rows)


def _text(value: object) -> str:
    return "" if value is None else normalize("NFC", str(value)).strip()
