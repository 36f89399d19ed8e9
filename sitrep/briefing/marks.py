"""Cuts a report into the runs of text that the page marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from sitrep.briefing.contents import Item
from sitrep.table import Table
from sitrep.writer.mentions import Text
from sitrep.writer.report import Value


@dataclass(frozen=True)
class Run:
    """`cells` is where a value comes from: `ROW:COLUMN`, with either left out where it is all."""

    text: str
    value: Value | None = None
    cells: str = ""
    doubted: bool = False


def runs(item: Item) -> Iterator[Run]:
    report = item.report
    doubts = [check.doubted for check in item.checks if check.doubted and check.label == "refuted"]
    doubts += _unsupported(item)
    spans = [(value.start, value.end) for value in report.values]
    cuts = sorted({0, len(report.text), *(at for span in spans + doubts for at in span)})
    for start, end in pairwise(cuts):
        value = next((v for v in report.values if v.start <= start and end <= v.end), None)
        doubted = any(first <= start and end <= last for first, last in doubts)
        cells = cells_of(item.table, value.field, value.row) if value else ""
        yield Run(report.text[start:end], value, cells, doubted)


def cells_of(table: Table, field: str | None, row: int | None) -> str:
    column = table.fields.index(field) if field in table.fields else ""
    return f"{'' if row is None else row}:{column}"


def _unsupported(item: Item) -> Iterator[tuple[int, int]]:
    report = item.report
    for flag in report.flags:
        if flag.kind.startswith("unsupported") and flag.subject:
            text, start = Text(report.text), -1
            while (start := report.text.find(flag.subject, start + 1)) >= 0:
                end = start + len(flag.subject)
                traced = any(v.start < end and start < v.end for v in report.values)
                if text.is_whole(start, end) and not traced:
                    yield start, end


def changes(item: Item) -> Iterator[tuple[str, str]]:
    """The words that differ from the writer's draft, as they were and as they are."""
    before, after = item.draft.split(), item.report.text.split()
    for kind, a, b, c, d in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        if kind != "equal" and item.draft:
            yield " ".join(before[a:b]), " ".join(after[c:d])
