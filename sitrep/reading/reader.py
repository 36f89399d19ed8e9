"""The one way in: `read` says how a file is understood, and streams its rows."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from sitrep.data.table import DEFAULT_TYPE
from sitrep.interface.errors import InputError
from sitrep.interface.spreadsheet import unescape
from sitrep.reading.columns import Columns, is_reserved, known_names, map_columns
from sitrep.reading.formats.opening import open_grid, open_text
from sitrep.reading.grid import Block, Grid, Rejected, no_rows
from sitrep.reading.kinds import LOGS, ORIGIN, Kind
from sitrep.reading.rows import Batch, RowMaker
from sitrep.reading.source import Source
from sitrep.reading.strings import map_distinct

__all__ = ["Batch", "Layout", "Reading", "Rejected", "read"]

_NO_SETTINGS = Source()
_DAMAGE = (
    NotImplementedError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
    CalamineError,
    pa.ArrowException,
    UnicodeError,
)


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


@dataclass(frozen=True)
class Reading:
    """An opened file."""

    path: Path
    kind: Kind
    source: Source
    layout: Layout
    _grid: Grid = field(repr=False)
    _columns: Columns = field(repr=False)

    def batches(self) -> Iterator[Batch]:
        """The file from its start. A fault of the whole file may show only in a late batch."""
        maker = RowMaker(self._grid, self._columns, self.kind, self.source)
        has_rows = False
        with naming(self.path):
            for batch in map(maker.batch, self._grid.blocks()):
                # A sheet of reports that nobody has written yet is not an empty file.
                awaited = batch.blank and self.kind.blank_without
                has_rows |= bool(len(batch.lines) or batch.rejected or awaited)
                yield batch
            if not has_rows:
                raise no_rows()


def read(path: Path | str, kind: Kind = LOGS, source: Source = _NO_SETTINGS) -> Reading:
    """Open a file. This and `batches` raise `InputError` for a fault of the whole file."""
    path = Path(path)
    source = source.for_file(path)
    with naming(path):
        grid = open_text(path, kind, source) or open_grid(path, source, known_names(kind, source))
        if any(map(is_reserved, grid.header.names)):
            grid = _unescaped(grid)
        columns = map_columns(grid.header, kind, source)
        return Reading(path, kind, source, _layout(grid, columns, kind, source), grid, columns)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name to our own errors, and our words to those of the libraries."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path}: it cannot be opened: {error.strerror}.") from error
        raise InputError(
            f"{path}: it is damaged or cut short ({str(error).strip()}). Copy or export it again."
        ) from error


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
        notes=(*grid.notes, *columns.notes, *_notes(grid, columns, kind, source)),
        origin=_first_origin(grid) if ORIGIN in header.names else None,
        head=grid.head,
    )


def _notes(grid: Grid, columns: Columns, kind: Kind, source: Source) -> Iterator[str]:
    if (line := grid.header.line) and line > 1:
        yield f"the column names are on line {line}; what is above them is skipped"
    if not kind.has_fields:
        return
    if group := columns.group:
        window = [f"{group.minutes} minutes of {group.time}"] if group.time else []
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
