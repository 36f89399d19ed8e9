"""What every format is opened as: column names, and blocks of raw text cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from sitrep.interface.errors import InputError
from sitrep.reading.limits import MAX_COLUMNS, MB

BLOCK_BYTES = 16 * MB


@dataclass(frozen=True)
class Rejected:
    """A row that is left out, with its cells as the file has them."""

    line: int
    reason: str
    cells: tuple[str, ...]
    no_record: bool = False
    """It is a total, a footnote or the like, and so no sign of a bad file."""
    table: tuple[str, str] | None = None
    """The exercise and report id of a table that is not whole without it, if they are known."""


@dataclass(frozen=True)
class Block:
    """Consecutive records of a file. Columns are strings without nulls."""

    columns: list[pa.Array]
    lines: np.ndarray
    rejected: list[Rejected] = field(default_factory=list)
    blank: int = 0


@dataclass(frozen=True)
class Header:
    """A file's column names. `spare` columns have no name, and no value near the top."""

    names: tuple[str, ...]
    line: int | None = None
    spare: frozenset[int] = frozenset()
    rows: tuple[tuple[str, ...], ...] = ()
    """The rows that the names are joined from, if there are several. `line` is the last one's."""

    def __post_init__(self) -> None:
        check_width(len(self.names))


@dataclass(frozen=True)
class Grid:
    """An opened file. Each call of `blocks` reads it from the start."""

    format: str
    header: Header
    blocks: Callable[[], Iterator[Block]]
    encoding: str | None = None
    delimiter: str | None = None
    notes: tuple[str, ...] = ()
    head: Mapping[str, str] = field(default_factory=dict)
    """Values that the file gives once, outside its records."""
    warnings: tuple[str, ...] = ()
    """Notes of values that are lost, which the user should hear of unasked."""


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"it has more than {MAX_COLUMNS:,} columns, which is the limit. Export fewer."
        )


def no_rows() -> InputError:
    return InputError("the file has no rows. Check that the export finished.")


def gather(records: Iterable[tuple[int, Sequence[str]] | Rejected]) -> Iterator[Block]:
    """Blocks from equally wide `(line, cells)` records; a record without cells is blank."""
    lines: list[int] = []
    rows: list[Sequence[str]] = []
    rejected: list[Rejected] = []
    blank = size = 0

    def block() -> Block:
        columns = [pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]
        return Block(columns, np.array(lines, np.int64), rejected, blank)

    for record in records:
        if isinstance(record, Rejected):
            rejected.append(record)
            cells: Sequence[str] = record.cells
        elif cells := record[1]:
            lines.append(record[0])
            rows.append(cells)
        else:
            blank += 1
        size += sum(map(len, cells)) + 8 * len(cells)
        if size >= BLOCK_BYTES:
            yield block()
            lines, rows, rejected, blank, size = [], [], [], 0, 0
    if rows or rejected or blank:
        yield block()
