"""Tells a bare year or day, such as the 2021 of "in 2021" or 3.22, from an amount."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sitrep.checker.terms import Term
from sitrep.facts.data import YEAR, Moment, Quantity
from sitrep.facts.expressions import Field
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.yearless import MONTH_AND_DAY

_NEAR_DAYS = 7
_SPAN = re.compile(r"\d[-–]\d")
_PLURAL = re.compile(r" [a-z]{3,}s\b")


def as_year(value: Mention, text: str, sheet: Sheet, terms: Sequence[Term]) -> Mention | None:
    is_bare = value.kind == "number" and not (value.unit or value.counter or value.hedge)
    if not is_bare or not YEAR.fullmatch(text, value.start, value.end):
        return None
    if _SPAN.search(text, max(0, value.start - 2), value.end + 2):
        return None
    year = int(text[value.start : value.end])
    if not _is_meant(value, text, sheet, terms, year in _years(sheet)):
        return None
    dates = ((year, None, None),)
    return replace(value, kind="date", number=None, dates=dates, forms=("date as YYYY",))


def as_day(
    value: Mention, last: Mention | None, text: str, sheet: Sheet, terms: Sequence[Term]
) -> Mention | None:
    """3.22 or 3/22, where that is near one of the table's days and is no amount."""
    is_bare = value.kind == "number" and not (value.unit or value.counter or value.hedge)
    if is_bare and last and last.dates and last.dates[0][2] and value.number in range(1, 32):
        is_until = text[last.reach : value.start] in ("~", "∼")  # the 21 of 3.20~21
        if is_until and not MONTH_AND_DAY.match(text, value.start):
            dates = ((None, last.dates[0][1], int(value.number or 0)),)
            return replace(value, kind="date", number=None, dates=dates, forms=("date as D",))
    figures = is_bare and sheet.dated and MONTH_AND_DAY.match(text, value.start)
    if (
        not figures
        or (". " in figures[0] and figures[0][-1] != ".")
        or not any(map(is_hangul, text))
    ):
        return None
    month, day, end = int(figures[1]), int(figures[2]), figures.end(2)
    days = (one.day for c in sheet.dated for one in c.data if isinstance(one, Moment) and one.day)
    if not any(one.month == month and abs(one.day - day) <= _NEAR_DAYS for one in days):
        return None
    amounts = {Field(column.name) for column in sheet.numbers}
    is_labelled = any(
        "(" not in text[term.end : value.start] and amounts & term.matches.keys()
        for term in terms
        if 0 <= value.start - term.end <= 2
    )
    is_cell = any(text[value.start : end] in column.rows_of for column in sheet.numbers)
    is_labelled &= not pattern("at_time").match(text, end)
    if is_labelled or is_cell or (text[end : end + 1].isalpha() and text[end].isascii()):
        return None
    form = f"date as M{text[figures.end(1) : figures.start(2)]}D"
    return Mention(
        "date", value.start, end, value.start, end, forms=(form,), dates=((None, month, day),)
    )


def year_columns(sheet: Sheet) -> list[Column]:
    """Where no header says year, a column such as `built` may hold them all the same."""
    return sheet.years or [
        column
        for column in sheet.numbers
        if column.role == ("number", "", "")
        and not read_header(column.name).counters
        and column.rows_of
        and all(map(YEAR.fullmatch, column.rows_of))
    ]


def _is_meant(value: Mention, text: str, sheet: Sheet, terms: Sequence[Term], known: bool) -> bool:
    """`known`: the table has that year."""
    amounts = {Field(column.name) for column in sheet.numbers}
    measures = [term for term in terms if not amounts.isdisjoint(term.matches)]
    is_led = stands_before("leads_year", text, value.start)
    if any(term.start == value.end + 1 for term in measures):
        return known and is_led
    if is_led:
        return True
    is_labelled = text[value.start - 1 : value.start] != "(" and any(
        term.end < value.start and text.count(" ", term.end, value.start) <= 3 for term in measures
    )
    return not is_labelled and (
        known or not (_has_thousands(sheet) or _PLURAL.match(text, value.end))
    )


def _years(sheet: Sheet) -> set[int]:
    if _years not in sheet.memory:
        moments = (one for column in sheet.having("date", "time") for one in column.data)
        sheet.memory[_years] = {
            *(one.day.year for one in moments if isinstance(one, Moment) and one.day),
            *(int(one.number) for c in sheet.years for one in c.data if isinstance(one, Quantity)),
        }
    return sheet.memory[_years]


def _has_thousands(sheet: Sheet) -> bool:
    if _has_thousands not in sheet.memory:
        sheet.memory[_has_thousands] = any(
            sum(abs(one.number) for one in column.data if isinstance(one, Quantity)) >= 1000
            for column in sheet.numbers
        )
    return sheet.memory[_has_thousands]
