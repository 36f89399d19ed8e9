"""Finds the rows that sum up other rows, and checks each against the rows that it sums."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.cells import is_blank, read_quantity
from sitrep.facts.roles import TEXTS, infer_role
from sitrep.facts.sheet import adds_up
from sitrep.reading.strings import as_mask, byte_lengths, ending_in, matches

TOTALS = "a row of totals"

# From words that mean nothing else, to words that mark a total only where the sums bear them out.
_SURE = r"(.{1,24} |\d\S{0,12})?([합소총] *계|총합|[合小總]計)|(grand|sub)[ -]?totals?"
_MEAN = r"평 *균|average|mean"
_LIKELY = rf"[계총計]|totals?|sum|{_MEAN}"
_POSSIBLE = (
    r"\S{1,12}[합소총]계|(.{1,24} )?(계|누계|전체|all|(sub)?totals?|sum)|(sub)?total \S{1,12}"
)
_LABEL = r"(?i)^[\[(<]? ?(?:{})(?: ?\(.{{1,24}}\))? ?[\])>:]?$"
_ANY_LABEL = _LABEL.format(f"{_SURE}|{_LIKELY}|{_POSSIBLE}")
_LAST_BYTES = "계합균체총計".encode()[2::3] + b"lLsSmMeEnN)]>:"
_LONGEST_LABEL = 80
_SAMPLE = 200


@dataclass(frozen=True)
class Total:
    index: int
    reason: str
    disagrees: bool = False


def find_totals(
    columns: Mapping[str, pa.Array],
    among: np.ndarray,
    own: Collection[str],
    exempt: Collection[str],
    is_whole: bool,
) -> list[Total]:
    """`own` columns are no fields, and a word in an `exempt` one marks no total. Only where
    these rows are the whole file can a total be said to disagree."""
    labels: dict[int, str] = {}
    for name, cells in columns.items():
        if name in exempt:
            continue
        indices = ending_in(cells, _LAST_BYTES, _LONGEST_LABEL)
        if len(indices):
            encoded = cells.take(indices).dictionary_encode()
            found = indices[matches(encoded.dictionary, _ANY_LABEL)[encoded.indices.to_numpy()]]
            labels = dict.fromkeys(found[among[found]].tolist(), name) | labels
    if is_whole and (last := _unlabelled(columns, among, own)):
        labels = last | labels

    def judged(labels: Mapping[int, str]) -> list[Total]:
        if not labels:
            return []
        ledger = _Ledger(columns, among, labels, own)
        return list(filter(None, (ledger.judge(index, is_whole) for index in sorted(labels))))

    totals = judged(labels)
    # A row that only looked like a total is one of those that the others sum.
    sure = {total.index: labels[total.index] for total in totals}
    return totals if len(sure) == len(labels) else judged(sure)


def _unlabelled(
    columns: Mapping[str, pa.Array], among: np.ndarray, own: Collection[str]
) -> dict[int, str]:
    """The last row, if it alone lacks a first field: a spreadsheet's sums often have no label."""
    first = next((name for name in columns if name not in own), None)
    if first is None or among.sum() < 3:
        return {}
    empty = np.flatnonzero(among & (byte_lengths(columns[first]) == 0)).tolist()
    return {empty[0]: first} if empty == [np.flatnonzero(among)[-1]] else {}


def _is(words: str, label: str) -> bool:
    return bool(re.match(_LABEL.format(words), label))


def _number(cell: str) -> float:
    quantity = read_quantity(cell)
    return np.nan if quantity is None else float(quantity.number)


class _Ledger:
    """Rows, of which some are labelled as totals. `labels` gives each label's column."""

    def __init__(
        self,
        columns: Mapping[str, pa.Array],
        among: np.ndarray,
        labels: Mapping[int, str],
        own: Collection[str],
    ) -> None:
        self._columns, self._labels, self._own = columns, labels, own
        self._marked = sorted(labels)
        self._data = np.setdiff1d(np.flatnonzero(among), self._marked)
        sample = self._data[:_SAMPLE] if len(self._data) else self._marked[:_SAMPLE]
        self._roles = {
            name: infer_role(name, filled)
            for name, cells in columns.items()
            if name not in own and any(filled := cells.take(sample).to_pylist())
        }
        self._texts = [name for name, role in self._roles.items() if role.kind in TEXTS]
        self._sums = [
            name
            for name, role in self._roles.items()
            if role.kind == "number" and adds_up(role.dimension)
        ]
        self._same_label: dict[str, list[int]] = defaultdict(list)
        for index in self._marked:
            self._same_label[columns[labels[index]][index].as_py()].append(index)
        self._spans: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = {}
        self._running: dict[object, tuple[np.ndarray, np.ndarray]] = {}

    def judge(self, index: int, is_whole: bool) -> Total | None:
        row, column = self._row(index), self._labels[index]
        label = row[column]
        rest = {name: cell for name, cell in row.items() if cell != label and not is_blank(cell)}
        figures = {name: cell for name, cell in rest.items() if read_quantity(cell)}
        if rest.keys() - self._own and not figures.keys() - self._own:
            return None
        given = {name: cell for name, cell in figures.items() if name in self._sums}
        checks = [] if _is(_MEAN, label) else list(self._checks(index, label, rest, given))
        agrees = any(count > 1 and not wrong for count, wrong in checks) and any(
            map(_number, given.values())
        )
        signs = (agrees, self._looks_apart(index, rest, figures))
        if not (_is(_SURE, label) or (any(signs) if _is(_LIKELY, label) else all(signs))):
            return None
        wrong = min((wrong for _, wrong in checks), key=len, default=[])
        if wrong and is_whole:
            reason = f"{TOTALS} that disagrees with its rows: {'; '.join(wrong[:3])}"
        else:
            unchecked = " (too far from its rows to be checked)" * bool(wrong)
            reason = f"{TOTALS}, not of data{unchecked}"
        if label and column not in self._own:
            reason += f'. If {label} is a name, set fields.{column}.type = "text"'
        return Total(index, reason, bool(wrong) and is_whole)

    def _row(self, index: int) -> dict[str, str]:
        return {name: cells[index].as_py() for name, cells in self._columns.items()}

    def _looks_apart(self, index: int, rest: Mapping[str, str], figures: Collection[str]) -> bool:
        """It names nothing of its own, and its label comes first or it leaves a name empty."""
        at = int(np.searchsorted(self._data, index))
        near = [self._row(other) for other in self._data[max(at - 1, 0) : at + 1].tolist()]
        for name, cell in rest.items():
            if name not in figures and name not in self._own and all(r[name] != cell for r in near):
                return False
        column = self._labels[index]
        gaps = (name for name in self._texts if name != column and name not in rest)
        return column not in self._texts[1:] or any(all(r[name] for r in near) for name in gaps)

    def _checks(
        self, index: int, label: str, rest: Mapping[str, str], given: Mapping[str, str]
    ) -> Iterator[tuple[int, list[str]]]:
        """For each set of rows that it may sum, likeliest first: how many, and what differs."""
        if not given:
            return
        shared = tuple(
            name
            for name, cell in rest.items()
            if (name in self._own or (name in self._roles and self._roles[name].kind != "number"))
            and (cell,) in self._rows_by((name,))
        )
        (above, below), (far_above, far_below) = (
            _neighbours(rows, index) for rows in (self._marked, self._same_label[label])
        )
        spans = [(above, index), (far_above, index), (index, below), (index, far_below)]
        is_one_of_many = len(self._same_label[label]) > 1 or re.search("(?i)소 *계|sub", label)
        spans.insert(len(spans) if is_one_of_many and not shared else 0, (-1, np.inf))
        for names in dict.fromkeys((shared, ())):
            rows, running = self._added_up(names, tuple(rest[name] for name in names))
            for span in spans:
                start, stop = np.searchsorted(rows, span)
                if count := int(stop - start):
                    sums = dict(zip(self._sums, running[stop] - running[start], strict=True))
                    wrong = [
                        f"{name} is {cell}, and they add up to {round(sums[name], 6):.12g}"
                        for name, cell in given.items()
                        if not _fits(cell, sums[name]) and not self._is_constant(name, cell)
                    ]
                    yield count, wrong

    def _is_constant(self, name: str, cell: str) -> bool:
        """Such as a year, which the total only repeats."""
        rows = self._rows_by((name,))
        return list(rows) == [(cell,)] and len(self._data) > 2

    def _rows_by(self, names: tuple[str, ...]) -> dict[tuple[str, ...], list[int]]:
        if names not in self._spans:
            found = self._spans[names] = {}
            cells = (self._columns[name].take(self._data).to_pylist() for name in names)
            for index, *key in zip(self._data.tolist(), *cells, strict=True):
                found.setdefault(tuple(key), []).append(index)
        return self._spans[names]

    def _added_up(
        self, names: tuple[str, ...], key: tuple[str, ...]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have these cells, and their running sums, which start from none."""
        if (names, key) not in self._running:
            rows = np.array(self._rows_by(names).get(key, []), np.int64)
            amounts = np.vstack([np.zeros(len(self._sums)), self._amounts[rows]])
            self._running[names, key] = rows, np.cumsum(amounts, axis=0)
        return self._running[names, key]

    @cached_property
    def _amounts(self) -> np.ndarray:
        """(rows, summed columns), with 0 for a cell that is no number."""
        columns = []
        for name in self._sums:
            cells = self._columns[name]
            plain = matches(cells, r"^-?\d{1,15}(\.\d+)?$")
            numbers = as_mask(pc.if_else(plain, cells, "0").cast(pa.float64())).copy()
            numbers[~plain] = list(map(_number, cells.filter(~plain).to_pylist()))
            columns.append(np.nan_to_num(numbers))
        return np.column_stack(columns)


def _neighbours(rows: list[int], index: int) -> tuple[float, float]:
    at = bisect_left(rows, index)
    return rows[at - 1] if at else -1, rows[at + 1] if at + 1 < len(rows) else np.inf


def _fits(cell: str, total: float) -> bool:
    """A total may be rounded to the decimals that it shows."""
    decimals = re.search(r"\.(\d+)", cell)
    slack = 0.5 * 10.0 ** -(len(decimals[1]) if decimals else 0)
    return abs(_number(cell) - total) <= slack + 1e-12 * abs(total)
