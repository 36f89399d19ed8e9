"""Tries a source on a whole log: how many tables it makes, and a few of them."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from sitrep.reading.assembly import Assembly, Row, as_rows
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import Reading


@dataclass(frozen=True)
class Preview:
    """`sizes` are the rows of each table. `refused` counts rows, and `reason` is the first's.
    `cells` are some filled ones of each field."""

    sizes: list[int]
    refused: int
    reason: str
    tables: list[Table]
    cells: dict[str, list[str]]

    @property
    def too_large(self) -> int:
        return sum(size > MAX_TABLE_ROWS for size in self.sizes)


def preview(reading: Reading, count: int) -> Preview:
    """The tables that are shown range from the small to the large among the log's first."""
    fields = reading.layout.fields
    sizes: Counter[str] = Counter()
    cells: dict[str, list[str]] = {field: [] for field in fields}
    wanted: list[str] = []
    kept: list[Row] = []
    refused, reason = 0, ""
    for batch in reading.batches():
        refused += len(batch.rejected)
        reason = reason or next((f"line {r.line}: {r.reason}" for r in batch.rejected), "")
        keys = pc.binary_join_element_wise(batch.rows["exercise_id"], batch.rows["report_id"], "\0")
        counted = pc.value_counts(keys)
        sizes.update(dict(zip(*(one.to_pylist() for one in counted.flatten()), strict=True)))
        wanted = wanted or _spread(sorted(sizes, key=sizes.__getitem__, reverse=True), count)
        wanted = [key for key in wanted if sizes[key] <= MAX_TABLE_ROWS]
        is_wanted = pc.is_in(keys, pa.array(wanted, pa.string())).to_numpy(zero_copy_only=False)
        moments = None if batch.moments is None else batch.moments[is_wanted]
        places = ((0, line) for line in batch.lines[is_wanted].tolist())
        kept += as_rows(batch.rows.filter(is_wanted), "", fields, places, moments)
        for field in (field for field in fields if not cells[field]):
            own = batch.rows[field].unique()
            cells[field] = list(filter(None, own[:: max(1, len(own) // 24)].to_pylist()))
    if not sizes:
        raise InputError(f"{reading.path}: no row could be used. {reason or 'None has a field'}.")
    assembly = Assembly()
    assembly.add_file(kept)
    tables = [t for k, t in assembly.tables().items() if "\0".join(k[1:]) in wanted]
    return Preview(list(sizes.values()), refused, reason, tables, cells)


def _spread(keys: list[str], count: int) -> list[str]:
    places = ((2 * at + 1) * len(keys) // (2 * count) for at in range(count))
    return list(dict.fromkeys(keys[at] for at in places if keys))
