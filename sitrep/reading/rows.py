"""Turns a block of raw cells into a batch of rows, and accounts for every one left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.data.table import DEFAULT_TYPE
from sitrep.reading.cleaning import clean, clean_name
from sitrep.reading.columns import Columns
from sitrep.reading.furniture import repeated_headers, total_rows, unit_rows
from sitrep.reading.grid import Block, Grid, Rejected
from sitrep.reading.identity import ContentIds, group_ids
from sitrep.reading.kinds import CHOICES, ORIGIN, Kind
from sitrep.reading.source import FieldRule, Source
from sitrep.reading.strings import as_mask, byte_lengths, constant, map_distinct
from sitrep.reading.values import FieldReader


@dataclass(frozen=True)
class Batch:
    """Part of a file. Each of its records is in one of `rows`, `rejected` and `blank`."""

    rows: pa.Table
    lines: np.ndarray
    raw: pa.Table
    """The same rows as the file has them."""
    origins: pa.Array | None
    rejected: list[Rejected]
    blank: int


class _Sieve:
    """Which rows of a block are still in. A row leaves for the first reason found."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self.lines = block.lines
        self.kept = np.ones(len(block.lines), bool)
        self.rejected = list(block.rejected)
        self.blank = block.blank

    def skip(self, mask: np.ndarray) -> None:
        self.blank += int(np.count_nonzero(mask & self.kept))
        self.kept &= ~mask

    def reject(self, mask: np.ndarray, reason: str | Callable[[int], str]) -> None:
        indices = np.flatnonzero(mask & self.kept)
        if len(indices):
            rows = zip(*(c.take(indices).to_pylist() for c in self._block.columns), strict=True)
            for index, cells in zip(indices.tolist(), rows, strict=True):
                why = reason if isinstance(reason, str) else reason(index)
                self.rejected.append(Rejected(int(self.lines[index]), why, cells))
            self.kept[indices] = False

    def filter(self, column: pa.Array) -> pa.Array:
        return column if self.kept.all() else column.filter(pa.array(self.kept))

    def emptied(self, column: pa.Array) -> pa.Array:
        """The column without the text of rows that have left, which must not sway the rest."""
        return column if self.kept.all() else pc.if_else(pa.array(self.kept), column, "")


class RowMaker:
    """One pass over one file."""

    def __init__(self, grid: Grid, columns: Columns, kind: Kind, source: Source) -> None:
        self._grid = grid
        self._header = grid.header.names
        self._columns = columns
        self._kind = kind
        self._constants = {"report_type": source.report_type, "exercise_id": source.exercise_id}
        self._content_ids = ContentIds()
        self._readers = {
            name: FieldReader(
                name,
                FieldRule(type="text")
                if name in kind.columns
                else columns.rules.get(name, FieldRule()),
                source,
                partial(self._whole_column, place),
                grid.head,
            )
            for name, place in columns.places.items()
        }

    def batch(self, block: Block) -> Batch:
        raw = block.columns or [constant("", 0)] * len(self._header)
        sieve = _Sieve(block)
        cells = {name: clean(raw[place]) for name, place in self._columns.places.items()}
        self._sift(raw, cells, sieve)
        values = {name: self._read(name, cells[name], sieve) for name in cells}
        if self._columns.group:
            values["report_id"] = self._group(cells, values, sieve)
        if self._kind.check:
            self._check(self._kind.check, values, sieve)

        kept_raw = [sieve.filter(column) for column in raw]
        # Most columns are the raw ones unchanged, and need not be filtered twice.
        filtered = dict(zip(map(id, raw), kept_raw, strict=True))
        values = {
            name: filtered[id(column)] if id(column) in filtered else sieve.filter(column)
            for name, column in values.items()
        }
        lines = block.lines[sieve.kept]
        return Batch(
            rows=self._table(values, len(lines)),
            lines=lines,
            raw=pa.Table.from_arrays(kept_raw, list(self._header)),
            origins=clean(kept_raw[self._header.index(ORIGIN)]) if ORIGIN in self._header else None,
            rejected=sorted(sieve.rejected, key=lambda row: row.line),
            blank=sieve.blank,
        )

    def _whole_column(self, place: int) -> Iterator[pa.Array]:
        return (clean(block.columns[place]) for block in self._grid.blocks() if block.columns)

    def _sift(self, raw: list[pa.Array], cells: Mapping[str, pa.Array], sieve: _Sieve) -> None:
        """Take out what is no row of data: empty rows, repeated headers, totals, damage."""
        for place in sorted(self._grid.header.spare):
            reason = f"a value in column {place + 1}, which has no name"
            sieve.reject(byte_lengths(clean(raw[place])) > 0, reason)
        filled = np.zeros(len(sieve.kept), np.int16)
        for name, column in cells.items():
            lengths = byte_lengths(column)
            filled += lengths > 0
            if lengths.max(initial=0) > (longest := self._kind.longest_cell):
                reason = f"{name}: longer than the limit of {longest:,} characters"
                sieve.reject(pc.utf8_length(column).to_numpy() > longest, reason)
        sieve.skip(filled == 0)
        if self._kind.blank_without:
            sieve.skip(byte_lengths(cells[self._kind.blank_without]) == 0)
        if self._grid.header.line is None or len(cells) == 1:
            return
        in_order = sorted(self._columns.places.items(), key=lambda item: item[1])
        headed = [(self._header[place], raw[place]) for _, place in in_order]
        sieve.skip(repeated_headers(headed, filled == len(cells)))
        if self._kind.has_fields:
            columns = [cells[name] for name, _ in in_order]
            below_header = sieve.lines == self._grid.header.line + 1
            sieve.reject(unit_rows(columns, below_header), "a row of units, not of data")
            rule = self._columns.rules.get(in_order[0][0])
            if rule is None or rule.type != "text":
                sieve.reject(total_rows(columns), "a row of totals, not of data")

    def _read(self, name: str, cells: pa.Array, sieve: _Sieve) -> pa.Array:
        if name in self._kind.columns:
            return map_distinct(cells, partial(_choice, name)) if name in CHOICES else cells
        reader = self._readers[name]
        given = sieve.emptied(cells)
        values = reader.read(given, sieve.lines)
        if values.null_count:
            sieve.reject(as_mask(values.is_null()), lambda i: reader.why_unread(cells[i].as_py()))
        return cells if values is given else values

    def _check(
        self,
        check: Callable[[Mapping[str, str]], object],
        values: dict[str, pa.Array],
        sieve: _Sieve,
    ) -> None:
        reasons = {}
        for index, row in enumerate(self._table(values, len(sieve.kept)).to_pylist()):
            try:
                check(row)
            except ValueError as error:
                reasons[index] = str(error)
        sieve.reject(np.isin(np.arange(len(sieve.kept)), list(reasons)), reasons.__getitem__)

    def _group(
        self,
        cells: Mapping[str, pa.Array],
        values: Mapping[str, pa.Array],
        sieve: _Sieve,
    ) -> pa.Array:
        group = self._columns.group
        assert group is not None
        unnamed = [byte_lengths(cells[name]) == 0 for name in group.by]
        if unnamed:
            reason = f"{', '.join(group.by)}: empty, so the row belongs to no table"
            sieve.reject(np.logical_and.reduce(unnamed), reason)
        windows = None
        if group.time:
            times = sieve.emptied(cells[group.time])
            windows = self._readers[group.time].windows(times, sieve.lines, group.minutes)
            sieve.reject(
                as_mask(windows.is_null()),
                lambda index: f"{group.time}: {times[index].as_py()[:60]!r} is not a time",
            )
        return group_ids([values[name] for name in group.by], windows)

    def _table(self, values: dict[str, pa.Array], length: int) -> pa.Table:
        own = {}
        for name in self._kind.columns:
            if fixed := self._constants.get(name):
                own[name] = constant(clean_name(fixed), length)
            elif name in values:
                own[name] = values[name]
            else:
                own[name] = constant(DEFAULT_TYPE if name == "report_type" else "", length)
        fields = {name: values[name] for name in self._columns.fields}
        if self._kind.has_fields and "report_id" not in values and length:
            # Without the report and the split, so that adding either later keeps the id.
            context = {name: own[name] for name in ("report_type", "exercise_id")}
            own["report_id"] = self._content_ids(context | fields)
        return pa.table(own | fields)


def _choice(column: str, text: str) -> str:
    return CHOICES[column][1].get(text.lower(), text.lower())
