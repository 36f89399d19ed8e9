"""Opens an input file with its source's settings, and parts its good rows from its bad ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from schemas.expectations import Suite
from schemas.settings import Settings
from sitrep.errors import InputError
from sitrep.reading.kinds import Kind
from sitrep.reading.reader import Batch, Reading, read
from sitrep.reading.source import Source
from sitrep.writer.report import Flag
from warehouse.catalogue import FileVersion

Check = Callable[[pa.Table], dict[int, str]]

INCOMPLETE = Flag("incomplete_table", "Rows of this table were refused, so it is not whole.")
_SAVING = ("encoding", "delimiter", "header_line", "sheet")


@dataclass(frozen=True)
class BadRow:
    """The ids are None where the row could not be read far enough to tell them."""

    line: int
    reason: str
    cells: tuple[str, ...]
    exercise_id: str | None = None
    report_id: str | None = None


@dataclass(frozen=True)
class Screened:
    rows: pa.Table
    lines: np.ndarray
    origins: pa.Array | None
    bad: list[BadRow]
    blank: int


def choose_source(
    settings: Settings, path: Path, kind: Kind, name: str | None, known: Sequence[FileVersion] = ()
) -> tuple[str, Source]:
    """A file of mended rows is read as the file that they came from, however it was saved."""
    origin = None
    with suppress(InputError):  # if it is unreadable, reading it in earnest will say why
        origin = read(path, kind).layout.origin if known else None
    for version in known:
        if origin and origin.startswith(f"{version.file_id}:"):
            name, source = settings.source_for(path, version.source)
            return name, source.model_copy(update=dict.fromkeys(_SAVING))
    return settings.source_for(path, name)


def screen(reading: Reading, further: Check | None = None) -> Iterator[Screened]:
    suite = Suite(reading.kind, reading.source)
    for batch in reading.batches():
        reasons = (further(batch.rows) if further else {}) | suite.check(batch.rows)
        yield _parted(batch, reasons)


def _parted(batch: Batch, reasons: dict[int, str]) -> Screened:
    bad = [BadRow(row.line, row.reason, row.cells) for row in batch.rejected]
    if not reasons:
        return Screened(batch.rows, batch.lines, batch.origins, bad, batch.blank)
    positions = list(reasons)
    cells = zip(*(column.to_pylist() for column in batch.raw.take(positions).columns), strict=True)
    keys = batch.rows.select(["exercise_id", "report_id"]).take(positions).to_pylist()
    for at, raw, key in zip(positions, cells, keys, strict=True):
        bad.append(BadRow(int(batch.lines[at]), reasons[at], raw, **key))
    keep = np.ones(len(batch.lines), bool)
    keep[positions] = False
    origins = batch.origins.filter(keep) if batch.origins is not None else None
    bad.sort(key=lambda row: row.line)
    return Screened(batch.rows.filter(keep), batch.lines[keep], origins, bad, batch.blank)
