"""Cuts a report into the runs of text that the page marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from sitrep.briefing.contents import Item
from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Statement, Value


@dataclass(frozen=True)
class Run:
    """`cells` is where a value comes from: `ROW:COLUMN`, with either left out where it is all."""

    text: str
    value: Value | None = None
    cells: str = ""
    doubted: bool = False
    statement: Statement | None = None


def runs(item: Item) -> Iterator[Run]:
    report = item.report
    doubts = [(one.start, one.end) for one in report.statements if one.verdict in DOUBTED]
    doubts += [check.doubted for check in item.checks if check.doubted and check.label == "refuted"]
    spans = [(one.start, one.end) for own in (report.values, report.statements) for one in own]
    cuts = sorted({0, len(report.text), *(at for span in spans + doubts for at in span)})
    for start, end in pairwise(cuts):
        value = next((v for v in report.values if v.start <= start and end <= v.end), None)
        statement = next((s for s in report.statements if s.start <= start and end <= s.end), None)
        doubted = any(first <= start and end <= last for first, last in doubts)
        cells = cells_of(item.table, value.field, value.row) if value else ""
        yield Run(report.text[start:end], value, cells, doubted, statement)


def cells_of(table: Table, field: str | None, row: int | None) -> str:
    column = table.fields.index(field) if field in table.fields else ""
    return f"{'' if row is None else row}:{column}"


def changes(item: Item) -> Iterator[tuple[str, str]]:
    """The words that differ from the writer's draft, as they were and as they are."""
    before, after = item.draft.split(), item.report.text.split()
    for kind, a, b, c, d in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        if kind != "equal" and item.draft:
            yield " ".join(before[a:b]), " ".join(after[c:d])
