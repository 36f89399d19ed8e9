"""A table as expressions read it: typed columns, rows in time order, and rows that are totals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from sitrep.data.table import Table
from sitrep.facts.cells import has_decimal_comma, is_blank, read_moment, read_quantity, read_serial
from sitrep.facts.data import DAY, YEAR, Datum, Moment, Quantity, convert
from sitrep.facts.language import pattern
from sitrep.facts.numerals import plain_number
from sitrep.facts.roles import TEXTS, YEARS, Role, infer_role, named_role
from sitrep.facts.yearless import read_yearless, yearless_role

Rows = tuple[int, ...]

_ADDITIVE = ("", "mass", "area", "volume", "time", "energy")
_MOST_ROWS_WITH_SUMMARIES = 300


def adds_up(dimension: str) -> bool:
    """Counts and amounts have a total. Speeds, heights and shares have none."""
    return dimension in _ADDITIVE


class Column:
    def __init__(self, name: str, cells: Sequence[str], role: Role) -> None:
        self.name, self.cells, self.role = name, cells, role
        self.is_text = role.kind in TEXTS

    @cached_property
    def data(self) -> list[Datum | None]:
        """None for a missing cell."""
        read = {cell: self._read(cell) for cell in set(self.cells)}
        if not self.is_text and any(map(has_decimal_comma, read)):
            # Beside 2,5 nothing says whether 1,250 is a thousand or one.
            read |= {cell: None for cell in read if "," in cell and plain_number(cell) is not None}
        return [read[cell] for cell in self.cells]

    @cached_property
    def is_remark(self) -> bool:
        """Free notes. A few wordings that fill every row, as under 관측내용, are names."""
        if not self.is_text or not pattern("remark", "parts").search(self.name):
            return False
        is_few = all(self.cells) and 2 * len(self.rows_of) <= len(self.cells)
        return not (is_few and pattern("contents").search(self.name))

    @cached_property
    def day(self) -> date | None:
        """That of its first moment."""
        moments = self.data if self.role.kind in ("time", "date") else ()
        return next((one.day for one in moments if isinstance(one, Moment)), None)

    @cached_property
    def rows_of(self) -> Mapping[str, list[int]]:
        rows = defaultdict(list)
        for row, cell in enumerate(self.cells):
            if cell:
                rows[cell].append(row)
        return dict(rows)

    def _read(self, cell: str) -> Datum | None:
        kind, unit, _ = self.role
        if self.is_text:
            return cell or None
        if not cell[-1:].isdigit() and is_blank(cell):
            return None
        if kind in ("time", "date"):
            return read_moment(cell, True) or read_serial(cell) or read_yearless(cell)
        if not (own := read_quantity(cell)) or (number := convert(own, unit)) is None:
            return None
        return Quantity(number, unit or own.unit, own.typed)


class Sheet:
    """`roles` overrule the inferred ones, by field. `rows` leaves out those named as a total."""

    def __init__(self, table: Table, roles: Mapping[str, str] | None = None) -> None:
        self.table, self.roles = table, roles or {}
        self.columns: dict[str, Column] = {}
        for field, cells in zip(table.fields, zip(*table.rows, strict=True), strict=False):
            given = named_role(roles[field]) if roles and field in roles else None
            role = given or yearless_role(field, cells) or infer_role(field, cells)
            self.columns[field] = Column(field, cells, role)
        self.texts = [column for column in self.columns.values() if column.is_text]
        self.labels = [column for column in self.texts if not column.is_remark]
        self.remarks = [column for column in self.texts if column.is_remark]
        self.years = [column for column in self.columns.values() if column.role == YEARS]
        self.numbers = [column for column in self.having("number") if column not in self.years]
        self.total_rows = self._total_rows(self.roles)
        self.rows: Rows = tuple(r for r in range(len(table.rows)) if r not in self.total_rows)
        self.memory: dict[Any, Any] = {}

    def having(self, *kinds: str) -> list[Column]:
        return [column for column in self.columns.values() if column.role.kind in kinds]

    @cached_property
    def dated(self) -> list[Column]:
        return [column for column in self.having("date", "time") if column.day]

    @cached_property
    def holders(self) -> list[Column]:
        """The columns that say what a row is about, and not how or where that is at the time."""
        passing = [pattern(part, "parts") for part in ("state", "event", "place")]
        lasting = [one for one in self.labels if not any(p.search(one.name) for p in passing)]
        return lasting or [one for one in self.labels if passing[-1].search(one.name)]

    def _total_rows(self, roles: Mapping[str, str]) -> frozenset[int]:
        """A row named 합계. One named 1연대 소계, or a last one with no name, must add up, and so
        must 합계 in a field that is set to hold names."""
        if len(self.table.rows) < 3:
            return frozenset()
        is_total, may_be = pattern("totals").fullmatch, pattern("maybe_totals").fullmatch
        labelled = {
            row: is_total(cell) and column.name not in roles
            for column in self.columns.values()
            for cell, rows in column.rows_of.items()
            if not cell[-1].isdigit() and (is_total(cell) or may_be(cell))
            for row in rows
        }
        if self.texts and all(one.cells[-2] and is_blank(one.cells[-1]) for one in self.texts):
            labelled.setdefault(len(self.table.rows) - 1, False)
        return frozenset(
            row
            for row, is_sure in labelled.items()
            if is_sure or any(_is_sum(one, row) for one in self.numbers)
        )

    def instants(self, column: Column) -> list[int | None]:
        """Each row's moment in seconds. A time of day takes the day beside it; with none, the
        rows are read as passing midnight where that makes them one short run."""
        if column.name not in self.memory:
            self.memory[column.name] = self._instants(column)
        return self.memory[column.name]

    def _instants(self, column: Column) -> list[int | None]:
        if column in self.years:
            return [_new_year(cell) for cell in column.cells]
        own = [one.instant if isinstance(one, Moment) else None for one in column.data]
        known = [one for one in own if one is not None]
        if not known or max(known) > DAY:
            return own
        for dated in self.having("date")[:1]:
            days = [one.instant if isinstance(one, Moment) else None for one in dated.data]
            return [
                None if a is None or b is None else a + b for a, b in zip(own, days, strict=True)
            ]
        gap, resumes = max(((b - a, b) for a, b in pairwise(sorted(known))), default=(0, 0))
        if gap <= DAY * 0.6:
            return own
        return [one if one is None or one >= resumes else one + DAY for one in own]

    @cached_property
    def clock(self) -> list[int | None] | None:
        """When each row happened, if all say."""
        for column in (*self.having("time"), *self.having("date"), *self.years):
            instants = self.instants(column)
            if all(instants[row] is not None for row in self.rows):
                return instants
        return None

    def place_of(self, row: int) -> int:
        """The pick that names a row: from 1, and without the rows that are totals."""
        return self.rows.index(row) + 1

    def in_time_order(self, rows: Rows) -> Rows:
        clock = self.clock
        return tuple(sorted(rows, key=lambda row: clock[row] or 0)) if clock else rows

    @cached_property
    def summaries(self) -> Mapping[int, Rows]:
        """Rows that add up the others of their category in several columns, with those others."""
        found = {}
        if len(self.numbers) > 2 and 4 < len(self.rows) <= _MOST_ROWS_WITH_SUMMARIES:
            for rows in (own for column in self.texts for own in column.rows_of.values()):
                sums = [row for one in self.numbers for row in _sums(one, rows)] * (len(rows) > 4)
                for row in {row for row in sums if sums.count(row) > 1}:
                    found[row] = tuple(other for other in rows if other != row)
        return found


def _new_year(cell: str) -> int | None:
    return Moment(date(int(cell), 1, 1), None).instant if YEAR.fullmatch(cell) else None


def _is_sum(column: Column, row: int) -> bool:
    """Of all other rows, or of a run of those right above it."""
    numbers = [one.number if isinstance(one, Quantity) else 0 for one in column.data]
    above = accumulate(reversed(numbers[:row]))
    return bool(numbers[row]) and numbers[row] in (sum(numbers) - numbers[row], *above)


def _sums(column: Column, rows: Sequence[int]) -> list[int]:
    numbers = {r: own.number for r in rows if isinstance(own := column.data[r], Quantity)}
    whole = sum(numbers.values())
    return [row for row, number in numbers.items() if 2 * number == whole and number >= 10]
