"""The one way in: `read` says how a file is understood, and streams its rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path

from sitrep.data.table import DEFAULT_TYPE
from sitrep.interface.spreadsheet import unescape
from sitrep.reading.columns import Columns, is_reserved, known_names, map_columns
from sitrep.reading.formats.opening import open_grid, open_text
from sitrep.reading.grid import Block, Grid, Rejected, no_rows
from sitrep.reading.kinds import LOGS, ORIGIN, Kind
from sitrep.reading.naming import naming
from sitrep.reading.rows import Batch, RowMaker
from sitrep.reading.source import Source
from sitrep.reading.strings import map_distinct

__all__ = ["Batch", "Layout", "Reading", "Rejected", "read"]

# Raise this when a change gives other rows or tables for some log that was read before. A workspace
# then reads its logs once more, and keeps those that come out the same as they are.
EDITION = 2

_NO_SETTINGS = Source()


@dataclass(frozen=True)
class Layout:
    """How a file was understood. What a format does not have is None."""

    format: str
    encoding: str | None
    delimiter: str | None
    header_line: int | None
    header: tuple[str, ...]
    columns: Mapping[str, str | None]
    """Our name for each of the file's columns; None for one that is left out."""
    fields: tuple[str, ...]
    notes: tuple[str, ...]
    origin: str | None = None
    """In a file that was exported for mending, where its first row came from."""
    head: Mapping[str, str] = field(default_factory=dict)
    """Values that an XML file gives once, outside its records."""
    warnings: tuple[str, ...] = ()
    """Those of the notes that tell of lost values."""


@dataclass(frozen=True)
class Reading:
    """An opened file."""

    path: Path
    kind: Kind
    source: Source
    layout: Layout
    _grid: Grid = field(repr=False)
    _columns: Columns = field(repr=False)

    @property
    def is_grouped(self) -> bool:
        return self._columns.group is not None

    def batches(self) -> Iterator[Batch]:
        """The file from its start. A fault of the whole file may show only in a late batch."""
        maker = RowMaker(self._grid, self._columns, self.kind, self.source)
        has_rows = False
        with naming(self.path):
            blocks = pairwise(chain(self._grid.blocks(), [None]))
            for number, (block, following) in enumerate(blocks):
                assert block is not None
                batch = maker.batch(block, is_whole=not number and following is None)
                # A sheet of reports that nobody has written yet is not an empty file.
                awaited = batch.blank and self.kind.blank_without
                has_rows |= bool(len(batch.lines) or batch.rejected or awaited)
                yield batch
            if not has_rows:
                raise no_rows()


def read(
    path: Path | str, kind: Kind = LOGS, source: Source = _NO_SETTINGS, folder: str = ""
) -> Reading:
    """Open a file. This and `batches` raise `InputError` for a fault of the whole file.

    `folder` goes before the id of a document that is named by its file.
    """
    path = Path(path)
    source = source.for_file(path)
    with naming(path):
        grid = open_text(path, kind, source, folder)
        grid = grid or open_grid(path, source, known_names(kind, source))
        if any(map(is_reserved, grid.header.names)):
            grid = _unescaped(grid)
        columns = map_columns(grid, kind, source)
        return Reading(path, kind, source, _layout(grid, columns, kind, source), grid, columns)


def _unescaped(grid: Grid) -> Grid:
    """A file that we wrote for a spreadsheet, with its cells as they were before."""

    def blocks() -> Iterator[Block]:
        for block in grid.blocks():
            yield replace(
                block,
                columns=[map_distinct(column, unescape) for column in block.columns],
                rejected=[
                    replace(row, cells=tuple(map(unescape, row.cells))) for row in block.rejected
                ],
            )

    names = tuple(map(unescape, grid.header.names))
    return replace(grid, header=replace(grid.header, names=names), blocks=blocks)


def _layout(grid: Grid, columns: Columns, kind: Kind, source: Source) -> Layout:
    header = grid.header
    kept = {*kind.columns, *columns.fields}
    ours = {place: name for name, place in columns.places.items() if name in kept}
    return Layout(
        format=grid.format,
        encoding=grid.encoding,
        delimiter=grid.delimiter,
        header_line=header.line,
        header=header.names,
        columns={name: ours.get(place) for place, name in enumerate(header.names)},
        fields=columns.fields,
        notes=(*grid.warnings, *grid.notes, *columns.notes, *_notes(grid, columns, kind, source)),
        origin=_first_origin(grid) if ORIGIN in header.names else None,
        head=grid.head,
        warnings=grid.warnings,
    )


def _notes(grid: Grid, columns: Columns, kind: Kind, source: Source) -> Iterator[str]:
    line, rows = grid.header.line, len(grid.header.rows)
    if line and rows:
        yield f"the column names are joined from {rows} rows, down to line {line}"
    elif line and line > 1:
        yield f"the column names are on line {line}; what is above them is skipped"
    if not kind.has_fields:
        return
    if group := columns.group:
        window = [f"{group.minutes} minutes of {group.time}"] if group.time else []
        window += [f"the day in {columns.day}"] if group.time and columns.day else []
        yield f"report_id is made from {' and '.join([*group.by, *window])}"
    elif "report_id" not in columns.places:
        yield "report_id is generated: each row is a table of its own"
    if source.report_type or "report_type" not in columns.places:
        yield f"report_type is {source.report_type or DEFAULT_TYPE} for every row"
    if source.exercise_id:
        yield f"exercise_id is {source.exercise_id} for every row"


def _first_origin(grid: Grid) -> str | None:
    place = grid.header.names.index(ORIGIN)
    columns = (block.columns[place] for block in grid.blocks() if block.columns)
    texts = (text.strip() for column in columns for text in column.unique().to_pylist())
    return next((text for text in texts if text not in ("", ORIGIN)), None)
