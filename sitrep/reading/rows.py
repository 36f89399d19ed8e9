"""Turns a block of raw cells into a batch of rows, and accounts for every one left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.data.table import DEFAULT_TYPE
from sitrep.interface.errors import InputError
from sitrep.reading.cleaning import clean, clean_name
from sitrep.reading.columns import Columns
from sitrep.reading.furniture import FOOTNOTE, are_names, footnote_rows, repeated_headers, unit_rows
from sitrep.reading.grid import Block, Grid, Rejected, gather
from sitrep.reading.identity import ContentIds
from sitrep.reading.kinds import CHOICES, ORIGIN, Kind
from sitrep.reading.missing import MissingValues
from sitrep.reading.sieve import Sieve
from sitrep.reading.source import FieldRule, Source
from sitrep.reading.strings import as_mask, byte_lengths, constant, map_distinct
from sitrep.reading.totals import TOTALS, find_totals
from sitrep.reading.values import FieldReader
from sitrep.reading.windows import Grouper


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
    moments: np.ndarray | None = None
    """In a grouped log, what puts the rows in time order: seconds, or NaN."""
    warnings: tuple[str, ...] = ()


class RowMaker:
    """One pass over one file."""

    def __init__(self, grid: Grid, columns: Columns, kind: Kind, source: Source) -> None:
        self._grid = grid
        self._header = grid.header.names
        self._columns = columns
        self._kind = kind
        self._constants = {"report_type": source.report_type, "exercise_id": source.exercise_id}
        self._content_ids = ContentIds()
        rules = {
            name: FieldRule(type="text")
            if name in kind.columns
            else columns.rules.get(name, FieldRule())
            for name in columns.places
        }
        whole = {name: partial(self._whole_column, at) for name, at in columns.places.items()}
        self._readers = {
            name: FieldReader(name, rule, source, whole[name], grid.head)
            for name, rule in rules.items()
        }
        self._grouper = Grouper(columns, self._readers) if columns.group else None
        entities = columns.group.by if columns.group else ()
        self._missing = {
            name: MissingValues(name, rule, whole[name])
            for name, rule in rules.items()
            if name not in (*kind.columns, *entities)
        }
        self._has_begun = False
        self._warned: set[str] = set()

    def batch(self, block: Block, is_whole: bool) -> Batch:
        """`is_whole`: whether this block is all of the file."""
        raw = block.columns or [constant("", 0)] * len(self._header)
        sieve = Sieve(replace(block, rejected=self._with_tables(block.rejected)))
        cells = {name: clean(raw[place]) for name, place in self._columns.places.items()}
        self._sift(raw, cells, sieve, is_whole)
        cells = self._with_reports_of_totals(cells, sieve)
        known = cells | {
            name: missing.without_words(cells[name], sieve.kept)
            for name, missing in self._missing.items()
        }
        values = {name: self._read(name, known[name], sieve) for name in cells}
        moments = None
        if self._grouper:
            values["report_id"], moments = self._grouper(known, values, sieve)
        if self._kind.check:
            self._check(self._kind.check, values, sieve)
        rejected = sieve.rejected(partial(self._table_of, values))
        if self._kind.has_fields and "report_id" not in values:
            values["report_id"] = self._row_ids(cells, known, values, sieve)
        values |= {name: self._in_range(name, values[name], sieve) for name in self._missing}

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
            rejected=rejected,
            blank=sieve.blank,
            moments=None if moments is None else moments[sieve.kept],
            warnings=tuple(sieve.warnings),
        )

    def _whole_column(self, place: int) -> Iterator[pa.Array]:
        return (clean(block.columns[place]) for block in self._grid.blocks() if block.columns)

    def _sift(
        self, raw: list[pa.Array], cells: Mapping[str, pa.Array], sieve: Sieve, is_whole: bool
    ) -> None:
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
        if len(self._columns.named) == 1:
            return
        if self._grid.header.line is not None and len(cells) > 1:
            places = sorted(self._columns.places.values())
            for names in self._grid.header.rows or [self._header]:
                among = filled == sum(bool(names[place]) for place in places)
                sieve.skip(repeated_headers([(names[at], raw[at]) for at in places], among))
        if self._kind.has_fields:
            named = self._columns.named.items()
            unread = {name: clean(raw[place]) for name, place in named if name not in cells}
            for column in unread.values():
                filled += byte_lengths(column) > 0
            every = {name: unread[name] if name in unread else cells[name] for name, _ in named}
            self._set_aside(every, filled, sieve, is_whole)

    def _set_aside(
        self, columns: Mapping[str, pa.Array], filled: np.ndarray, sieve: Sieve, is_whole: bool
    ) -> None:
        if self._grid.header.line is not None:
            if not self._has_begun and sieve.kept.any():
                self._has_begun, index = True, int(sieve.kept.argmax())
                first = np.arange(len(filled)) == index
                units = unit_rows(list(columns.values()), first)
                sieve.set_aside(units, "a row of units, not of data")
                names = first & are_names(columns, index)
                sieve.set_aside(names, "a second row of column names, not of data")
            alone = (filled == 1) & sieve.kept
            sieve.set_aside(footnote_rows(list(columns.values()), alone), FOOTNOTE)
        exempt = [name for name, rule in self._columns.rules.items() if rule.type == "text"]
        # A mended row is away from the rows that it would sum.
        is_whole &= ORIGIN not in self._header
        found = find_totals(columns, sieve.kept, self._kind.columns, [*exempt, "report"], is_whole)
        if totals := {total.index: total for total in found}:
            mask = np.isin(np.arange(len(filled)), list(totals))
            sieve.set_aside(mask, lambda index: totals[index].reason)
        for total in found:
            if total.disagrees:
                sieve.doubt_table_of(total.index)

    def _with_reports_of_totals(
        self, cells: dict[str, pa.Array], sieve: Sieve
    ) -> dict[str, pa.Array]:
        """A table's report may be written on its row of totals. That line then carries it alone."""
        if self._grouper or not {"report_id", "report"} <= cells.keys() or sieve.kept.all():
            return cells
        carries = (byte_lengths(cells["report"]) > 0) & (byte_lengths(cells["report_id"]) > 0)
        carries &= sieve.left_as(TOTALS)
        sieve.take_back(carries)
        return cells | {name: pc.if_else(carries, "", cells[name]) for name in self._columns.fields}

    def _in_range(self, name: str, cells: pa.Array, sieve: Sieve) -> pa.Array:
        beyond = self._missing[name].out_of_range(cells)
        if beyond is None or not (beyond := beyond & sieve.kept).any():
            return cells
        if name not in self._warned:
            self._warned.add(name)
            index = int(beyond.argmax())
            sieve.warnings.append(
                f"line {sieve.lines[index]}: {name} cannot be {cells[index].as_py()}, so that and "
                f'any like it are read as missing. To keep them, set fields.{name}.type = "text"'
            )
        return pc.if_else(beyond, "", cells)

    def _with_tables(self, ragged: list[Rejected]) -> list[Rejected]:
        """Rows with too few or too many cells name their table, if their first cells are right."""
        width = len(self._header)
        tables: dict[int, tuple[str, str] | None] = {}
        records = [row for row in ragged if not row.no_record and self._kind.has_fields]
        for block in gather((row.line, (row.cells + ("",) * width)[:width]) for row in records):
            cells = {name: clean(block.columns[at]) for name, at in self._columns.places.items()}
            with suppress(InputError):
                if self._grouper:
                    cells["report_id"] = self._grouper(cells, cells, Sieve(block))[0]
                lines = enumerate(block.lines.tolist())
                tables |= {line: self._table_of(cells, index) for index, line in lines}
        return [replace(row, table=tables.get(row.line)) for row in ragged]

    def _table_of(self, values: Mapping[str, pa.Array], index: int) -> tuple[str, str] | None:
        if "report_id" not in values or not (report_id := values["report_id"][index].as_py()):
            return None
        if fixed := self._constants["exercise_id"]:
            return clean_name(fixed), report_id
        return values["exercise_id"][index].as_py() if "exercise_id" in values else "", report_id

    def _row_ids(
        self,
        cells: Mapping[str, pa.Array],
        known: Mapping[str, pa.Array],
        values: Mapping[str, pa.Array],
        sieve: Sieve,
    ) -> pa.Array:
        """Without the report and the split, so that adding either later keeps the id. A word for
        a missing value counts as typed, as it has in every release."""
        ids = constant("", len(sieve.kept))
        if not sieve.kept.any():
            return ids
        typed = {
            name: pc.if_else(pc.equal(known[name], ""), cells[name], values[name])
            for name in cells
            if known[name] is not cells[name]
        }
        kept = {name: sieve.filter(typed.get(name, column)) for name, column in values.items()}
        table = self._table(kept, int(sieve.kept.sum()))
        hashed = ("report_type", "exercise_id", *self._columns.fields)
        made = self._content_ids({name: table[name].chunk(0) for name in hashed})
        return made if sieve.kept.all() else pc.replace_with_mask(ids, pa.array(sieve.kept), made)

    def _read(self, name: str, cells: pa.Array, sieve: Sieve) -> pa.Array:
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
        sieve: Sieve,
    ) -> None:
        reasons = {}
        for index, row in enumerate(self._table(values, len(sieve.kept)).to_pylist()):
            try:
                check(row)
            except ValueError as error:
                reasons[index] = str(error)
        sieve.reject(np.isin(np.arange(len(sieve.kept)), list(reasons)), reasons.__getitem__)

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
        return pa.table(own | fields)


def _choice(column: str, text: str) -> str:
    return CHOICES[column][1].get(text.lower(), text.lower())
