"""Spells dates the ISO way, and never guesses between day and month."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.convention import Ambiguous, Convention
from sitrep.reading.strings import buffers, change_where, map_distinct, matches

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH = "(?i:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + r"|sept)\.?"
_YEAR = r"(?:19|20|21)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"


def _numeric(first: str, last: str) -> str:
    return rf"{first}(?:-\d\d?-{last}|/\d\d?/{last}|\. ?\d\d?\. ?{last}\.?)"


# These patterns are used by both Python and Arrow, so they keep to the syntax of RE2.
_YEAR_LAST = _numeric(r"\d\d?", _YEAR)
DATE = "|".join(
    (
        _numeric(_YEAR, r"\d\d?"),
        rf"{_YEAR} ?년 ?\d\d? ?월 ?\d\d? ?일",
        _YEAR_LAST,
        rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
    )
)
# Only in a field that is declared: elsewhere these may be a version or an id.
DECLARED_DATE = "|".join(
    (DATE, rf"{_YEAR}\d{{4}}", _numeric(r"\d\d?", r"\d\d?"), rf"\d\d?[ -]{_MONTH}[ -]\d\d")
)
WEEKDAY = r"(?: ?\([월화수목금토일]\)| [월화수목금토일]요일)?"
_CLOCK = r"(?:[ T](?:(?:오전|오후) ?)?\d\d?(?::\d\d|시)[\d:.,+\- 분초ZAPMapm]*)?"
_DATED = rf"^(?P<date>{DATE})(?P<rest>{WEEKDAY}{_CLOCK})$"
_STARTS_DATE = np.isin(np.arange(256), list(b"0123456789JFMASONDjfmasond"))
_FIX = 'Set date_order = "dmy" or "mdy"'


def respell_dates(column: pa.Array, order: Convention) -> pa.Array:
    """In a field of no declared type: dates become ISO, and all else stays, a time included."""

    def respell(cells: pa.Array) -> pa.Array:
        parts = pc.extract_regex(cells, _DATED)
        dates = iso_dates(parts.field("date"), order, declared=False)
        return pc.coalesce(pc.binary_join_element_wise(dates, parts.field("rest"), ""), cells)

    return change_where(
        column,
        _may_need_respelling(column),
        lambda cells: change_where(cells, matches(cells, _DATED), respell),
    )


def _may_need_respelling(column: pa.Array) -> np.ndarray:
    """Rules out by a few bytes the cells that are short, start otherwise, or are ISO already."""
    text, starts = buffers(column)
    lengths = np.diff(starts)
    maybe = lengths >= len("1.1.2026")
    if maybe.any():
        first, fifth, eighth, tenth = (
            text.take(starts[:-1] + place, mode="clip") for place in (0, 4, 7, 9)
        )
        iso = (fifth == ord("-")) & (eighth == ord("-")) & (tenth - np.uint8(ord("0")) < 10)
        maybe &= _STARTS_DATE[first] & ~(iso & (lengths >= len("2026-01-01")))
    return maybe


def read_dates(column: pa.Array, order: Convention) -> pa.Array:
    """In a field declared as a date: ISO, or null where a cell is no date."""
    midnight = r"(?:[ T]0?0:00(?::00(?:\.0+)?)?Z?)?"
    bare = pc.replace_substring_regex(column, f"{WEEKDAY}{midnight}$", "", max_replacements=1)
    return iso_dates(bare, order, declared=True)


def iso_dates(column: pa.Array, order: Convention, declared: bool) -> pa.Array:
    """Bare dates as ISO. An empty cell stays empty, and anything else becomes null."""

    def convert(text: str) -> str | None:
        if declared and re.fullmatch(r"[1-7]\d{4}", text, re.ASCII):
            return str(date(1899, 12, 30) + timedelta(int(text)))  # a spreadsheet's day number
        if not re.fullmatch(DECLARED_DATE, text, re.ASCII):
            return None if text else ""
        return _iso(text, order.is_set, lambda: order.settle(column), declared)

    return map_distinct(column, convert)


def _iso(text: str, is_set: bool, settle: Callable[[], str | None], declared: bool) -> str | None:
    parts = re.findall(r"\d+", text, re.ASCII)
    if name := re.search(_MONTH, text):
        month = [month[:3] for month in _MONTHS].index(name[0][:3].lower()) + 1
        if len(parts[1]) == 2 and is_set and settle() == "ymd":
            parts.reverse()
        return _valid(parts[1], str(month), parts[0])
    if len(parts) == 1:
        return _valid(text[:4], text[4:6], text[6:])
    if len(parts[0]) == 4:
        return _valid(*parts)

    first, second, last = parts
    readings = {"dmy": _valid(last, second, first), "mdy": _valid(last, first, second)}
    if len(last) < 4:
        readings["ymd"] = _valid(first, second, last)
    possible = set(filter(None, readings.values()))
    if not possible:
        return None
    order = settle() if is_set or len(last) == 4 else None
    if order not in readings:
        if len(possible) == 1:
            return possible.pop()
        fix = _FIX if len(last) == 4 else f'{_FIX} or "ymd"'
        raise Ambiguous(text, f"may be {' or '.join(sorted(possible))}. {fix}")
    if readings[order] is None and not (declared and is_set):
        why = "date_order" if is_set else "the column's other dates"
        raise Ambiguous(
            text,
            f"does not fit {why} ({order}). Write all its dates one way, set date_order to "
            'match, or declare the field with type = "text"',
        )
    return readings[order]


def _valid(year: str, month: str, day: str) -> str | None:
    if len(year) == 2:
        year = ("20" if year < "69" else "19") + year
    try:
        return date(int(year), int(month), int(day)).isoformat() if len(year) == 4 else None
    except ValueError:
        return None


def date_order(column: pa.Array) -> str | None:
    """The order shown by the first date that is valid one way only, such as 31/01/2026."""
    found = pc.extract_regex(column, rf"^(?P<date>{_YEAR_LAST})(?:$|[ T(])").drop_null()
    for text in found.field("date").unique().to_pylist():
        first, second, year = re.findall(r"\d+", text)
        day_first, month_first = _valid(year, second, first), _valid(year, first, second)
        if bool(day_first) != bool(month_first):
            return "dmy" if day_first else "mdy"
    return None
