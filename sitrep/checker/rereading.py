"""A second reading, of a table with two figures in a cell. It may lift a doubt or raise one, but
proves nothing, as its columns are not the table's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitrep.checker.findings import Finding
from sitrep.facts.cells import is_blank
from sitrep.facts.report import DOUBTED
from sitrep.facts.sheet import Column, Sheet

_TWO_HEADERS = re.compile(r"([^/]*?)([^\W_]+) ?/ ?([^\W_]+)([^/]*)")
_TWO_FIGURES = re.compile(r"([\d,.]+) ?/ ?([\d,.]+)")


def tidied(sheet: Sheet) -> Sheet | None:
    """With 정원/현원 as two columns. None if there is no such header."""
    if tidied not in sheet.memory:
        columns = dict(one for column in sheet.columns.values() for one in _halves(column))
        is_same = list(columns.values()) == [one.cells for one in sheet.columns.values()]
        rows = () if is_same else tuple(zip(*columns.values(), strict=True))
        table = rows and replace(sheet.table, fields=tuple(columns), rows=rows)
        sheet.memory[tidied] = Sheet(table, sheet.roles) if table else None
    return sheet.memory[tidied]


def _halves(column: Column) -> Iterator[tuple[str, Sequence[str]]]:
    header = _TWO_HEADERS.fullmatch(column.name) if column.is_text else None
    if header and all(_TWO_FIGURES.fullmatch(one) or is_blank(one) for one in column.rows_of):
        halves = [_TWO_FIGURES.fullmatch(cell) for cell in column.cells]
        for side in (1, 2):
            name = header[1] + header[side + 1] + header[4]
            yield name, tuple(one[side] if one else "" for one in halves)
    else:
        yield column.name, column.cells


def reconsider(findings: Sequence[Finding], again: Sequence[Finding]) -> None:
    """`again` are the findings on the tidied table."""
    by_start = {one.start: one for one in again}
    for one in findings:
        if not (other := by_start.get(one.start)):
            continue
        if one.verdict in DOUBTED and other.verdict not in DOUBTED:
            one.verdict, one.expected, one.why = "unchecked", None, ""
        elif other.expected and other.rule.startswith("named"):
            one.verdict, one.expected, one.expression = "contradicted", other.expected, None
