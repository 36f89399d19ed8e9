"""The unit of a number: the scale it is written in, and whether it is the table's unit."""

import re

from sitrep.checker.clauses import Passage
from sitrep.checker.findings import Finding
from sitrep.checker.measures import column_of
from sitrep.facts.data import unit_spellings
from sitrep.facts.evaluation import rows_of
from sitrep.facts.expressions import Expression, Field, call
from sitrep.facts.language import merged, pattern
from sitrep.facts.numerals import read_numeral
from sitrep.facts.roles import read_header, scale_of
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet

_MEASURE_OF = re.compile(r" ([a-z]+) of ")


def check_unit(passage: Passage, number: Mention, finding: Finding) -> None:
    sheet = passage.sheet
    if not finding.expression or not (column := column_of(finding.expression, sheet)):
        return
    if column.role.unit:
        word = _MEASURE_OF.match(passage.text, number.reach)  # "12 barrels of fuel"
        if not number.unit and word and passage.is_free(*word.span(1)):
            finding.verdict = "unchecked"
        return
    said = number.unit or number.counter
    is_plain = not column.is_text and not read_header(column.name).counters
    if not is_plain or said in ("", "%", "ratio") or not (units := _unit_column(sheet)):
        return
    given = {units.cells[row] for row in rows_of(finding.expression, sheet)}
    if {unit_spellings().get(cell, cell) for cell in given} != {said}:
        is_loose = not number.unit and any(map(pattern("kinds").fullmatch, (said, *given)))
        finding.verdict = "unchecked" if is_loose else "unsupported"
        finding.why = f"{units.name} is {', '.join(sorted(given))}"


def _unit_column(sheet: Sheet) -> Column | None:
    """The column that gives each row its unit."""
    for column in sheet.texts:
        cells = list(column.rows_of)[:20]
        known = sum(cell in unit_spellings() or cell in merged("counters") for cell in cells)
        if 2 * known > len(cells):
            return column
    return None


def scaled(
    passage: Passage, number: Mention, measure: Expression, selected: list[Expression]
) -> list[Expression]:
    """Under a header such as 예산(백만원), or in a report that gives its 단위."""
    scale = scale_of(measure.name) if isinstance(measure, Field) else None
    stated = scale and not number.counter and pattern("in_units").search(passage.text)
    if scale and stated:
        return [call("*", one, scale / read_numeral(stated[1])[0]) for one in selected]
    larger: list[Expression] = [call("*", one, scale) for one in selected if scale]
    return larger if scale and number.counter else selected + larger
