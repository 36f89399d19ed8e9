"""What each column of a log holds, as far as its own header and cells tell."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.cells import is_blank, read_moment, read_quantity
from sitrep.facts.language import merged, pattern
from sitrep.facts.numerals import plain_number
from sitrep.facts.roles import TEXTS, Header, Role, infer_role, named_role, read_header
from sitrep.reading.convention import Ambiguous, Convention
from sitrep.reading.dates import date_order
from sitrep.reading.elapsed import Clock, epoch_unit
from sitrep.reading.numbers import decimal_mark, read_numbers
from sitrep.reading.times import read_times

_NEARLY_ALL = 0.95
_PROBED = 200
_LONGEST_NAME = 24


@dataclass(eq=False)
class Column:
    """`codes` index `distinct`, the cells as they will be stored, and are -1 for a blank.
    `rule` is what the source must declare for that, and `doubt` what the cells leave open."""

    name: str
    distinct: list[str]
    codes: np.ndarray
    role: Role
    rule: dict[str, Any] = field(default_factory=dict)
    doubt: str = ""

    @property
    def header(self) -> Header:
        return read_header(self.name)

    def says(self, *words: str) -> bool:
        """Whether its header suggests one of these roles or parts."""
        parts = (pattern(word, "parts") for word in words if word in merged("parts"))
        is_said = any(part.search(self.header.words) for part in parts)
        return is_said or not self.header.says.isdisjoint(words)

    @property
    def is_text(self) -> bool:
        return self.role.kind in TEXTS

    @property
    def is_prose(self) -> bool:
        """Remarks, and not names."""
        lengths = [(len(cell), cell.count(" ")) for cell in self.distinct[:_PROBED]]
        letters, spaces = np.mean(lengths, axis=0) if lengths else (0, 0)
        return self.is_text and bool(self.says("remark") or letters > _LONGEST_NAME or spaces > 3)

    @property
    def filled(self) -> float:
        return float(np.mean(self.codes >= 0))

    @cached_property
    def values(self) -> np.ndarray:
        """Numbers, or a time's seconds. NaN where there is none."""
        if self.role.kind in ("time", "date"):
            moments = (read_moment(cell, True) for cell in self.distinct)
            own = [one.instant if one else np.nan for one in moments]
        else:
            own = [
                float(one.number) if (one := read_quantity(c)) else np.nan for c in self.distinct
            ]
        return np.array([*own, np.nan], float)[self.codes]

    @cached_property
    def decimals(self) -> int:
        """As many as its longer cells show."""
        numbers = filter(None, map(plain_number, self.distinct[:_PROBED]))
        places = [len(f"{one:f}".partition(".")[2].rstrip("0")) for one in numbers]
        return int(np.percentile(places, 90)) if places else 0


def describe(name: str, cells: pa.Array, given: str = "") -> Column:
    """`given` is the role that the user has set, if any."""
    encoded = pc.dictionary_encode(cells)
    texts = encoded.dictionary.to_pylist()
    kept = np.array([not is_blank(text) for text in texts], bool)
    codes = np.where(kept, np.cumsum(kept) - 1, -1)[encoded.indices.to_numpy()]
    distinct = [text for text, is_kept in zip(texts, kept, strict=True) if is_kept]
    role = named_role(given) or infer_role(name, distinct[:: max(1, len(distinct) // 24)])
    column = Column(name, distinct, codes, role)
    if distinct and not (given and column.is_text):
        if given in ("", "time", "date"):
            _as_time(column, bool(given))
        if column.role.kind not in ("time", "date") and (given or not column.says("name")):
            _as_number(column, bool(given))
    if column.is_text:
        column.role = Role("name" if len(distinct) == np.sum(codes >= 0) else "category")
    return column


def _as_time(column: Column, is_given: bool) -> None:
    cells = pa.array(column.distinct)
    is_bare = all(plain_number(cell) is not None for cell in column.distinct[:_PROBED])
    is_said = is_given or column.says("time", "date")
    read: pa.Array | None = None
    if is_bare and (unit := epoch_unit(cells)):
        ordered = np.diff([float(column.distinct[at]) for at in column.codes[:_PROBED] if at >= 0])
        if is_said or (np.mean(ordered >= 0) > _NEARLY_ALL and not column.says("name")):
            read, column.rule = Clock(unit).read(cells), {"type": "time"}
    elif not is_bare or column.role.kind == "time" or (is_said and _is_stamp(column)):
        try:
            read = read_times(cells, Convention(None, date_order, lambda: ()))
        except Ambiguous as error:
            read = read_times(cells, Convention("dmy", date_order, lambda: ()))
            column.doubt = f"{error.text} may have its day or its month first"
    if read is not None and _is_read(column, read) and not (column.says("name") and not is_given):
        has_clock = any(":" in cell for cell in read.drop_null().to_pylist()[:_PROBED])
        column.role, column.rule = Role(kind := "time" if has_clock else "date"), {"type": kind}
        column.distinct = read.fill_null("").to_pylist()
    else:
        column.rule, column.doubt = {}, ""
        if is_bare and column.role.kind == "time":  # seconds, of which some look like 0730
            column.role = Role("number")


def _is_stamp(column: Column) -> bool:
    """Digits alone that spell a date, with or without its time."""
    return {len(cell) for cell in column.distinct[:_PROBED]} in ({8}, {12}, {14})


def _as_number(column: Column, is_given: bool) -> None:
    """Numbers such as 2,5 and 1e-3 are declared, and so are stored in plain form."""
    if all(plain_number(cell) is not None and "," not in cell for cell in column.distinct):
        return
    cells = pa.array(column.distinct)
    try:
        read = read_numbers(cells, Convention(None, decimal_mark, lambda: ()))
    except Ambiguous:
        return  # such as 1,234 throughout, which is read as thousands
    if _is_read(column, read) and read.drop_null() != cells.filter(read.is_valid()):
        column.distinct, column.rule = read.fill_null("").to_pylist(), {"type": "number"}
        if not is_given:
            column.role = infer_role(column.name, column.distinct)


def _is_read(column: Column, read: pa.Array) -> bool:
    is_read = read.is_valid().to_numpy(zero_copy_only=False)
    return bool(np.mean(is_read[column.codes[column.codes >= 0]]) >= _NEARLY_ALL)


def first(columns: list[Column], *tests: Callable[[Column], object]) -> Column | None:
    """The first column that passes the first test that any passes."""
    return next((column for test in tests for column in columns if test(column)), None)
