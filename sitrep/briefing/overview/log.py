"""One exercise's rows as columns, so that a million of them are counted at once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts import sheet
from sitrep.facts.data import Quantity
from sitrep.facts.roles import TEXTS, Role, infer_role, named_role

REPORT_ID, REPORT_TYPE = "report_id", "report_type"

_PLAIN = r"^-?\d{1,30}(\.\d{1,30})?$"
_SAMPLE = 24


@dataclass(frozen=True)
class Coded:
    """`codes` index `cells`, which differ from each other. An empty cell has -1."""

    codes: np.ndarray
    cells: pa.Array

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "Coded":
        cells = column.unique()
        cells = cells.filter(pc.not_equal(cells, ""))
        return cls(pc.index_in(column, cells).fill_null(-1).to_numpy(), cells)

    @cached_property
    def texts(self) -> list[str]:
        return self.cells.to_pylist()

    def text(self, code: int) -> str | None:
        return self.cells[code].as_py() if code >= 0 else None

    def spread(self, values: Sequence[object] | np.ndarray, empty: object) -> np.ndarray:
        """A value for each row, from one for each cell."""
        return np.append(np.asarray(values, type(empty)), np.asarray([empty]))[self.codes]

    def matching(self, pattern: re.Pattern[str], whole: bool = False) -> np.ndarray:
        test = pattern.fullmatch if whole else pattern.search
        return self.spread([bool(test(text)) for text in self.texts], False)


class Log:
    """`rows` has report_id, report_type and the fields, all as text. `roles` overrule."""

    def __init__(
        self, rows: pa.Table, fields: Sequence[str], roles: Mapping[str, str] | None = None
    ) -> None:
        self.rows, self.given_roles = rows, roles or {}
        self.roles: dict[str, Role] = {}
        self.filled: dict[str, float] = {}
        self._coded: dict[str, Coded] = {}
        self._numbers: dict[str, np.ndarray] = {}
        for field in fields:
            filled = np.flatnonzero(pc.binary_length(rows[field]).to_numpy())
            if len(filled):
                some = filled[:: max(1, len(filled) // _SAMPLE)][:_SAMPLE]
                cells = [rows[field][at].as_py() for at in some.tolist()]
                given = named_role(self.given_roles.get(field, ""))
                self.roles[field] = given or infer_role(field, cells)
                self.filled[field] = len(filled) / len(rows)
        self.fields = tuple(self.roles)

    def __len__(self) -> int:
        return len(self.rows)

    def without(self, unwanted: np.ndarray) -> "Log":
        if not unwanted.any():
            return self
        return Log(self.rows.filter(pa.array(~unwanted)), self.fields, self.given_roles)

    def having(self, *kinds: str) -> list[str]:
        return [field for field, role in self.roles.items() if role.kind in kinds]

    @property
    def texts(self) -> list[str]:
        return self.having(*TEXTS)

    @property
    def tables(self) -> Coded:
        return self.coded(REPORT_ID)

    def coded(self, field: str | None) -> Coded:
        """A field that the log lacks is empty in every row."""
        if field is None or field not in self.rows.column_names:
            return Coded(np.full(len(self), -1, np.int32), pa.array([], pa.string()))
        if field not in self._coded:
            self._coded[field] = Coded.of(self.rows[field])
        return self._coded[field]

    def numbers(self, field: str) -> np.ndarray:
        """In the column's unit. NaN where a cell gives none."""
        if field not in self._numbers:
            column = self.rows[field]
            is_plain = pc.match_substring_regex(column, _PLAIN)
            plain = pc.if_else(is_plain, column, None).cast(pa.float64()).to_numpy()
            others = Coded.of(pc.if_else(is_plain, "", column))
            role = self.roles[field] if self.roles[field].kind not in TEXTS else Role("number")
            data = sheet.Column(field, others.texts, role).data
            read = [float(one.number) if isinstance(one, Quantity) else np.nan for one in data]
            self._numbers[field] = np.where(others.codes < 0, plain, others.spread(read, np.nan))
        return self._numbers[field]


def combined(*codes: np.ndarray) -> np.ndarray:
    """One code from 0 for each set of codes from -1 that rows have together."""
    together = np.zeros(len(codes[0]), np.int64)
    for own in codes:
        joined = together * (int(own.max(initial=0)) + 2) + own + 1
        together = np.unique(joined, return_inverse=True)[1]
    return together


def groups(keys: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """The rows that share a key, each lot in the order given. There is a key for each of `rows`."""
    if len(rows):
        order = np.argsort(keys, kind="stable")
        yield from np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1)


def places_of(places: np.ndarray) -> tuple[int, ...]:
    """Each once, without the -1 of a row whose report is not in the briefing."""
    return tuple(np.unique(places[places >= 0]).tolist())
