"""Cuts a report into the runs of text that the page marks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing.cells import Cells, cells_read
from sitrep.briefing.contents import Item
from sitrep.facts.report import DOUBTED, Statement, Value
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.interface.errors import InputError


@dataclass(frozen=True)
class Run:
    """`cells` are those that it is about. `doubted`: its table or a document speaks against it."""

    text: str
    value: Value | None = None
    cells: tuple[Cells, ...] = ()
    doubted: bool = False
    statement: Statement | None = None
    ends_statement: bool = False

    @property
    def look(self) -> str:
        """Its verdict. A value that nothing has judged has none."""
        verdict = self.statement.verdict if self.statement else ""
        return "refuted" if self.doubted and verdict not in DOUBTED else verdict


def runs(item: Item) -> Iterator[Run]:
    """Where statements overlap, the one in most doubt shows."""
    report, sheet = item.report, Sheet(item.table, item.roles)
    statements = sorted(
        report.statements, key=lambda one: (one.verdict not in DOUBTED, one.verdict == "proved")
    )
    doubts = [(one.start, one.end) for one in statements if one.verdict in DOUBTED]
    doubts += [check.doubted for check in item.checks if check.doubted and check.label == "refuted"]
    spans = [(one.start, one.end) for one in statements]
    # A value inside a statement is shown as part of it.
    values = [v for v in report.values if not any(a <= v.start and v.end <= b for a, b in spans)]
    spans += [(one.start, one.end) for one in values]
    cuts = sorted({0, len(report.text), *(at for span in spans + doubts for at in span)})
    for start, end in pairwise(cuts):
        value = next((v for v in report.values if v.start < end and start < v.end), None)
        statement = next((s for s in statements if s.start <= start and end <= s.end), None)
        doubted = any(first <= start and end <= last for first, last in doubts)
        ends = bool(statement and statement.end == end)
        cells = _cells(statement, value, sheet)
        yield Run(report.text[start:end], value, cells, doubted, statement, ends)


def _cells(statement: Statement | None, value: Value | None, sheet: Sheet) -> tuple[Cells, ...]:
    if statement and statement.expression:
        with suppress(InputError):  # it is too long to read back
            return cells_read(parse(statement.expression), sheet)
    if not value:
        return ()
    fields = sheet.table.fields
    column = fields.index(value.field) if value.field in fields else None
    return ((column, None if value.row is None else (value.row,)),)


class Notes:
    """What the page's script says of each marked run. Many runs share one, which keeps it small.

    Names `by_content` are longer, and can be added to a page that has notes already.
    """

    def __init__(self, by_content: bool = False) -> None:
        self._by_content, self.size = by_content, 0
        self._names: dict[tuple[object, ...], str] = {}

    def name_of(self, run: Run) -> str:
        said = run.statement
        note = (run.cells, said and said.expression, said and said.expected)
        if note not in self._names:
            self._names[note] = fingerprint(note) if self._by_content else str(len(self._names))
            self.size += len(json.dumps(note)) + 12
        return self._names[note]

    def listed(self) -> dict[str, tuple[object, ...]]:
        return {name: note for note, name in self._names.items()}


def changes(item: Item) -> Iterator[tuple[str, str]]:
    """The words that differ from the writer's draft, as they were and as they are."""
    before, after = item.draft.split(), item.report.text.split()
    for kind, a, b, c, d in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        if kind != "equal" and item.draft:
            yield " ".join(before[a:b]), " ".join(after[c:d])
