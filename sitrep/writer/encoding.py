"""Turns a table into the model's input, and says what had to be left out of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sitrep.data.table import Table
from sitrep.writer.linearize import Mark, segments
from sitrep.writer.vocabulary import EOS, Vocabulary


@dataclass(frozen=True)
class Source:
    ids: list[int]
    hidden_rows: int = 0
    unknown_fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class TableEncoder:
    """`fields` lists, for each report type, the fields seen in training, in their order.

    A pretrained model that `reads_any_field` is shown the others too.
    """

    vocabulary: Vocabulary
    fields: dict[str, tuple[str, ...]]
    max_tokens: int
    structure: bool = True
    reads_any_field: bool = False

    def encode(self, table: Table) -> Source | None:
        """The input for `table`; None if even its first and last rows are too long.

        Fields go in training order, so the order of a file's columns does not matter. A long table
        loses rows from its middle; references still read the whole of it.
        """
        known = table.fields if self.reads_any_field else self.fields.get(table.report_type, ())
        fields = tuple(field for field in known if any(table.column(field)))
        unknown = tuple(field for field in table.fields if field not in known)
        columns = map(table.column, fields)
        rows = tuple(
            zip(*(map(_said_once, columns) if self.reads_any_field else columns), strict=True)
        )
        shown = min(len(rows), self.max_tokens)
        while True:
            kept = rows[: (shown + 1) // 2] + rows[len(rows) - shown // 2 :]
            ids = self.ids(replace(table, fields=fields, rows=kept))
            if len(ids) <= self.max_tokens:
                return Source(ids, len(rows) - shown, unknown)
            if shown <= 2:
                return None
            shown = max(2, shown * self.max_tokens // len(ids))

    def ids(self, table: Table) -> list[int]:
        parts = (
            part if isinstance(part, Mark) else f" {part}"
            for part in segments(table)
            if self.structure or not isinstance(part, Mark)
        )
        return [*self.vocabulary.encode(parts), EOS]


def _said_once(cells: Sequence[str]) -> Sequence[str]:
    """A heading that every row repeats would use up the model's tokens."""
    return (cells[0], *[""] * (len(cells) - 1)) if len(set(cells)) == 1 else cells
