"""Gathers the rows of log files into tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise, repeat
from math import isnan, nan
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from sitrep.data.table import Table
from sitrep.facts.data import DAY

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa


class TableKey(NamedTuple):
    """A table's identity. Report ids may restart with each source and exercise."""

    source: str
    exercise_id: str
    report_id: str


class Row(NamedTuple):
    """`place` orders a table's rows: the file's rank, then the line. In a grouped log, `moment` is
    its time in seconds. A million may be held at once, so they share all that they can."""

    key: TableKey
    report_type: str
    fields: tuple[str, ...]
    values: tuple[str, ...]
    report: str
    place: tuple[int, int]
    moment: float = nan

    @property
    def cells(self) -> Mapping[str, str]:
        return dict(zip(self.fields, self.values, strict=True))

    @property
    def filled(self) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in self.cells.items() if item[1])


def as_rows(
    batch: "pa.Table",
    source: str,
    fields: Sequence[str],
    places: Iterable[tuple[int, int]],
    moments: "np.ndarray | None" = None,
) -> Iterator[Row]:
    times = [nan] * len(batch) if moments is None else moments.tolist()
    keys = map(cache(partial(TableKey, source)), *(_shared(batch[n]) for n in TableKey._fields[1:]))
    columns = [_shared(batch[name], _tidy) for name in fields]
    values = zip(*columns, strict=True) if columns else repeat(())
    types, reports = _shared(batch["report_type"], _tidy), _shared(batch["report"])
    return map(Row, keys, types, repeat(tuple(map(_tidy, fields))), values, reports, places, times)


def _shared(column: "pa.ChunkedArray", change: Callable[[str], str] = str) -> list[str]:
    """Equal cells are one object."""
    coded = column.combine_chunks().dictionary_encode()
    texts = list(map(change, coded.dictionary.to_pylist()))
    return list(map(texts.__getitem__, coded.indices.to_numpy().tolist()))


def _tidy(text: str) -> str:
    return normalize("NFC", text).strip()


class Assembly:
    def __init__(self) -> None:
        self._rows: dict[TableKey, list[Row]] = {}

    def add_file(self, rows: Iterable[Row]) -> None:
        """Rows that a table holds from an earlier file are not added again, so overlapping
        exports and re-saved copies do not double it."""
        by_table = defaultdict(list)
        for row in rows:
            by_table[row.key].append(row)
        for key, arrived in by_table.items():
            held = self._rows.setdefault(key, [])
            unmatched = Counter(row.filled for row in held)
            for row in _without_alternatives(arrived):
                if unmatched and unmatched[row.filled]:
                    unmatched[row.filled] -= 1
                else:
                    held.append(row)

    def tables(self) -> dict[TableKey, Table]:
        """In the order of first appearance. A table with no cell at all is left out."""
        return {key: _table(key, rows) for key, rows in self._rows.items() if rows}


def _table(key: TableKey, rows: Sequence[Row]) -> Table:
    report_type, fields, rows = rows[0].report_type, rows[0].fields, _in_order(rows)
    grid = tuple(row.values for row in rows)
    if all(row.fields == fields for row in rows) and all(map(any, zip(*grid, strict=True))):
        return Table(report_type, fields, grid, key.report_id, key.exercise_id)
    return Table.from_rows([row.cells for row in rows], report_type, key.report_id, key.exercise_id)


def _in_order(rows: Sequence[Row]) -> list[Row]:
    """By time where each row has one, else as the files have them. Times of day with a gap of
    most of a day pass midnight."""
    if any(isnan(row.moment) for row in rows):
        return sorted(rows, key=lambda row: row.place)
    rows = sorted(rows, key=lambda row: (row.moment, row.place))
    if rows[0].moment >= -DAY / 2 and rows[-1].moment <= 1.5 * DAY:
        for at, (before, after) in enumerate(pairwise(rows), 1):
            if after.moment - before.moment > 0.6 * DAY:
                return rows[at:] + rows[:at]
    return rows


def _without_alternatives(rows: Iterable[Row]) -> Iterator[Row]:
    """A line with no cells only carries a report. So does one that repeats an earlier line's cells
    under another report: that is how a flat file gives alternative references."""
    lines = list(rows)
    if not any(row.report for row in lines):
        yield from (row for row in lines if any(row.values))
        return
    reports = defaultdict(set)
    for row in lines:
        reports[row.filled].add(row.report)
    seen = set()
    for row in lines:
        alternative = row.filled in seen and len(reports[row.filled] - {""}) > 1
        if row.filled and not alternative:
            yield row
        seen.add(row.filled)
