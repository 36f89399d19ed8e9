"""What can be said of a table in yes or no: a field is empty, is this value, is below that."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sitrep.table import Table
from sitrep.writer.forms import number

_FEWEST_TABLES, _MOST_VALUES, _MOST_FIELDS, _CUTS = 5, 300, 40, 24


@dataclass(frozen=True)
class Traits:
    """Of one report type. A table's traits are numbered: `values`, then both sides of each cut."""

    fields: tuple[str, ...]
    values: tuple[str, ...]
    cuts: tuple[tuple[str, float], ...]

    @classmethod
    def learn(cls, tables: Sequence[Table]) -> Traits:
        present = Counter(field for table in tables for field in table.fields)
        fields = tuple(field for field, _ in present.most_common(_MOST_FIELDS))
        seen = Counter(value for table in tables for value in _values(table, fields))
        values = tuple(v for v, count in seen.most_common(_MOST_VALUES) if count >= _FEWEST_TABLES)
        amounts = defaultdict(list)
        for table in tables:
            for field, amount in _amounts(table, fields).items():
                amounts[field].append(amount)
        shares = np.arange(1, _CUTS) / _CUTS
        cuts = tuple(
            (field, float(cut))
            for field, own in amounts.items()
            for cut in np.unique(np.quantile(own, shares, method="higher"))
        )
        return cls(fields, values, cuts)

    def __len__(self) -> int:
        return len(self.values) + 2 * len(self.cuts)

    def of(self, table: Table) -> NDArray[np.intp]:
        amounts, first = _amounts(table, self.fields), len(self.values)
        held = [self._numbers[v] for v in _values(table, self.fields) if v in self._numbers]
        held += [
            first + 2 * place + (amounts[field] >= cut)
            for place, (field, cut) in enumerate(self.cuts)
            if field in amounts
        ]
        return np.array(held, np.intp)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {value: place for place, value in enumerate(self.values)}


def _first_cell(table: Table, field: str) -> str:
    return next(filter(None, table.column(field)), "")


def _values(table: Table, fields: Sequence[str]) -> Iterator[str]:
    yield f"rows\t{min(len(table.rows), 2)}"
    for field in fields:
        cell = _first_cell(table, field)
        yield f"{field}\tfilled\t{bool(cell)}"
        if cell and number(cell) is None:
            yield f"{field}\tis\t{cell}"
            if "가" <= cell[-1] <= "힣":  # the end of a Korean name says what it is: 함, 포, 병
                yield f"{field}\tends\t{cell[-1]}"


def _amounts(table: Table, fields: Sequence[str]) -> dict[str, float]:
    numbers = ((field, number(_first_cell(table, field))) for field in fields)
    return {field: float(amount) for field, amount in numbers if amount is not None}
