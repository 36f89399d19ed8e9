"""Runs of rows from all through a log, few enough to be studied in memory."""

from dataclasses import dataclass

import pyarrow as pa

from sitrep.interface.errors import InputError
from sitrep.reading.reader import Reading

_MOST_ROWS, _MOST_CELLS = 40_000, 600_000
_FEWEST_RUNS = 8


@dataclass(frozen=True)
class Sample:
    """`rows` has our own columns too. `count` is that of the whole log."""

    rows: pa.Table
    fields: tuple[str, ...]
    count: int


def sample(reading: Reading) -> Sample:
    """A small log whole. Of a large one, evenly spaced runs, so that neighbours stay together."""
    fields = reading.layout.fields
    length = max(1, min(_MOST_ROWS, _MOST_CELLS // max(1, len(fields))) // (2 * _FEWEST_RUNS))
    runs: list[pa.Table] = []
    count, seen, stride, reason = 0, 0, 1, ""
    for batch in reading.batches():
        count += len(batch.rows)
        reason = reason or next((row.reason for row in batch.rejected), "")
        for start in range(0, len(batch.rows), length):
            if seen % stride == 0:
                # A slice would keep its whole batch alive.
                places = range(start, min(start + length, len(batch.rows)))
                runs.append(batch.rows.take(list(places)))
            if len(runs) > 2 * _FEWEST_RUNS:
                runs, stride = runs[::2], 2 * stride
            seen += 1
    if not runs or not fields:
        raise InputError(f"{reading.path}: no row could be used. {reason or 'None has a field'}.")
    return Sample(pa.concat_tables(runs), fields, count)
