"""Values that stand inside a text cell, such as the 500 of 고도 500m."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from sitrep.checker.clauses import MOMENTS, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.picks import Picks
from sitrep.facts.agreement import agrees, tells
from sitrep.facts.data import YEAR, Quantity
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Field
from sitrep.facts.report import DOUBTED
from sitrep.facts.scanner import Mention, scan
from sitrep.facts.sheet import Column, Sheet

_MOST_ROWS, _LONGEST = 50, 2000
# These rules chose a column for want of another, and no word of the report did.
_GUESSES = ("count", "only", "parallel", *MOMENTS)
_NEXT_WORD = re.compile(r"[ -]?([A-Za-z]{2,})")
_scanned = lru_cache(maxsize=1024)(scan)


def as_quoted(passage: Passage, value: Mention, picks: Picks, finding: Finding) -> Finding:
    """The finding, unless a cell's text gives the value. `picks` are the rows that are meant."""
    is_guess = finding.verdict in DOUBTED and finding.rule.startswith(_GUESSES)
    if finding.expression and finding.verdict not in DOUBTED:
        return finding
    sheet, text = passage.sheet, passage.text
    rows = select(picks if finding.expression else (), sheet)
    for column, row, cell, own in _values(sheet.texts, rows):
        is_meant = not finding.expression or (
            _is_alike(value, text, own, cell) if is_guess else shares_words(passage, value, cell)
        )
        if is_meant and _is_same(value, own):
            is_sure = len(column.rows_of) == 1 and bool(own.unit or own.counter)
            return replace(
                finding,
                verdict="proved" if is_sure and value.kind not in MOMENTS else "unchecked",
                rule="quoted",
                expression=Field(column.name, (sheet.place_of(row),) * (not is_sure)),
                expected=None,
            )
    is_open = is_guess or not finding.expression
    is_headed = value.kind == "date" and any(
        _is_same(value, own) for name in sheet.columns for own in _scanned(name)
    )
    if is_open and (is_headed or _is_their_sum(value, sheet)):
        return replace(finding, verdict="unchecked", rule="quoted", expression=None, expected=None)
    return finding


def _is_their_sum(value: Mention, sheet: Sheet) -> bool:
    """Of all that the texts count with its counter."""
    found = _values(sheet.texts, sheet.rows) if value.counter and not value.weak else ()
    alike = [own.number or 0 for *_, own in found if own.counter == value.counter]
    return len(alike) > 1 and sum(alike) == value.number


def _values(
    columns: list[Column], rows: tuple[int, ...]
) -> Iterator[tuple[Column, int, str, Mention]]:
    for column in columns:
        for row, cell in ((row, column.cells[row]) for row in rows[:_MOST_ROWS]):
            if any(map(str.isdigit, cell)):
                yield from ((column, row, cell, own) for own in _scanned(cell[:_LONGEST]))


def _is_same(value: Mention, own: Mention) -> bool:
    if value.kind == "date":
        is_year = own.kind == "number" and not own.unit and YEAR.fullmatch(str(own.number))
        dates = [(int(own.number or 0), None, None)] if is_year else own.dates
        return any(tells(said, given) for said in value.dates for given in dates)
    if (own.kind, own.unit, own.counter) != (value.kind, value.unit, value.counter):
        return False
    if value.kind in MOMENTS or own.number is None:
        return value.number == own.number
    return agrees(value, Quantity(own.number, own.unit))


def _is_alike(value: Mention, text: str, own: Mention, cell: str) -> bool:
    """Whether more than chance joins the two, since a small number stands in many a remark."""
    if value.kind in MOMENTS or value.unit or value.counter or value.end - value.start > 2:
        return True
    said, given = _NEXT_WORD.match(text, value.end), _NEXT_WORD.match(cell, own.end)
    return bool(said and given and said[1].lower() == given[1].lower())


def shares_words(passage: Passage, value: Mention, cell: str) -> bool:
    """Whether the clause has a word of the cell that is no header's: the 견인 of 차량 1대 견인."""
    words = passage.words[passage.clause_at(value.start).index]
    free = (word.stem for word in words if passage.is_free(word.start, word.end))
    return any(len(word) > 1 and word in cell.lower() for word in free)
