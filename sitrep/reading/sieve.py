"""Keeps account of which rows of a block are still in, and why each of the others left."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.grid import Block, Rejected

Reason = str | Callable[[int], str]


class Sieve:
    """A row leaves for the first reason found."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self.lines = block.lines
        self.kept = np.ones(len(block.lines), bool)
        self.blank = block.blank
        self.warnings: list[str] = []
        self._left: dict[int, Rejected] = {}
        self._missed: list[int] = []

    def skip(self, mask: np.ndarray) -> None:
        self.blank += int(np.count_nonzero(mask & self.kept))
        self.kept &= ~mask

    def reject(self, mask: np.ndarray, reason: Reason) -> None:
        """Bad records, which their tables will miss."""
        self._missed += self._take_out(mask, reason, no_record=False)

    def set_aside(self, mask: np.ndarray, reason: Reason) -> None:
        """Rows that are no records."""
        self._take_out(mask, reason, no_record=True)

    def left_as(self, reason: str) -> np.ndarray:
        """The rows whose reason starts so."""
        indices = [index for index, row in self._left.items() if row.reason.startswith(reason)]
        return np.isin(np.arange(len(self.kept)), indices)

    def take_back(self, mask: np.ndarray) -> None:
        """Rows that stay listed as set aside, but of which a part is still wanted."""
        self.kept |= mask

    def doubt_table_of(self, index: int) -> None:
        """A row that was set aside shows that its table is not whole."""
        self._missed.append(index)
        self.warnings.append(f"line {self.lines[index]}: {self._left[index].reason}")

    def _take_out(self, mask: np.ndarray, reason: Reason, no_record: bool) -> list[int]:
        indices = np.flatnonzero(mask & self.kept)
        if len(indices):
            rows = zip(*(c.take(indices).to_pylist() for c in self._block.columns), strict=True)
            for index, cells in zip(indices.tolist(), rows, strict=True):
                why = reason if isinstance(reason, str) else reason(index)
                self._left[index] = Rejected(int(self.lines[index]), why, cells, no_record)
            self.kept[indices] = False
        return indices.tolist()

    def rejected(self, table_of: Callable[[int], tuple[str, str] | None]) -> list[Rejected]:
        told = {index: replace(self._left[index], table=table_of(index)) for index in self._missed}
        rows = [*self._block.rejected, *(self._left | told).values()]
        return sorted(rows, key=lambda row: row.line)

    def filter(self, column: pa.Array) -> pa.Array:
        return column if self.kept.all() else column.filter(pa.array(self.kept))

    def emptied(self, column: pa.Array) -> pa.Array:
        """The column without the text of rows that have left, which must not sway the rest."""
        return column if self.kept.all() else pc.if_else(pa.array(self.kept), column, "")

    def of_records(self, column: pa.Array) -> pa.Array:
        """As `emptied`, but a bad record keeps its text, so that its table can be told."""
        if self.kept.all():
            return column
        records = self.kept.copy()
        records[self._missed] = True
        return pc.if_else(records, column, "")
