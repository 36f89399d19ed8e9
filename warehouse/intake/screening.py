"""Opens an input file with its source's settings, and parts its good rows from its bad ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from schemas.expectations import Suite
from sitrep.facts.report import Flag
from sitrep.reading.reader import Batch, Reading

Check = Callable[[pa.Table], dict[int, str]]

INCOMPLETE = Flag("incomplete_table", "Rows of this table were refused, so it is not whole.")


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
    for at, raw, row in zip(positions, cells, batch.rows.take(positions).to_pylist(), strict=True):
        ids = map(row.get, ("exercise_id", "report_id"))
        bad.append(BadRow(int(batch.lines[at]), reasons[at], raw, *ids))
    keep = np.ones(len(batch.lines), bool)
    keep[positions] = False
    origins = batch.origins.filter(keep) if batch.origins is not None else None
    bad.sort(key=lambda row: row.line)
    return Screened(batch.rows.filter(keep), batch.lines[keep], origins, bad, batch.blank)
