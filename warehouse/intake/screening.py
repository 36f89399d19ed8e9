"""Opens an input file with its source's settings, and parts its good rows from its bad ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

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
    no_record: bool = False


@dataclass(frozen=True)
class Screened:
    rows: pa.Table
    lines: np.ndarray
    origins: pa.Array | None
    bad: list[BadRow]
    blank: int
    moments: np.ndarray | None
    warnings: tuple[str, ...]

    def only(self, keep: np.ndarray, bad: list[BadRow]) -> "Screened":
        return replace(
            self,
            rows=self.rows.filter(keep),
            lines=self.lines[keep],
            origins=None if self.origins is None else self.origins.filter(keep),
            moments=None if self.moments is None else self.moments[keep],
            bad=sorted(bad, key=lambda row: row.line),
        )


def screen(reading: Reading, further: Check | None = None) -> Iterator[Screened]:
    suite = Suite(reading.kind, reading.source)
    for batch in reading.batches():
        reasons = (further(batch.rows) if further else {}) | suite.check(batch.rows)
        yield _parted(batch, reasons)


def _parted(batch: Batch, reasons: dict[int, str]) -> Screened:
    bad = []
    for left in batch.rejected:
        exercise_id, report_id = left.table or (None, None)
        bad.append(
            BadRow(left.line, left.reason, left.cells, exercise_id, report_id, left.no_record)
        )
    whole = Screened(
        batch.rows, batch.lines, batch.origins, bad, batch.blank, batch.moments, batch.warnings
    )
    if not reasons:
        return whole
    positions = list(reasons)
    cells = zip(*(column.to_pylist() for column in batch.raw.take(positions).columns), strict=True)
    for at, raw, row in zip(positions, cells, batch.rows.take(positions).to_pylist(), strict=True):
        ids = map(row.get, ("exercise_id", "report_id"))
        bad.append(BadRow(int(batch.lines[at]), reasons[at], raw, *ids))
    keep = np.ones(len(batch.lines), bool)
    keep[positions] = False
    return whole.only(keep, bad)
