"""Values that are told together must be of one row, though each alone could be of any."""

from collections.abc import Iterable

from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.scopes import Scopes
from sitrep.facts.agreement import agrees
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Field


class Occasion:
    """The rows that have every value so far, as in "12kt로 침로 135도로 항해함"."""

    def __init__(self, passage: Passage, scopes: Scopes) -> None:
        self._passage, self._scopes = passage, scopes
        self._rows: set[int] = set()
        self._fields: set[str] = set()

    def end(self) -> None:
        self._rows, self._fields = set(), set()

    def hold(self, clause: Clause, findings: Iterable[Finding]) -> None:
        """A value that is only of another row is no longer proved."""
        sheet = self._passage.sheet
        for one in sorted(findings, key=lambda own: own.start):
            match one.verdict, one.expression, one.mention:
                case "proved", Field(name, (int(),)), value if value and value.kind not in MOMENTS:
                    picks = self._scopes.at(clause, one.start).picks or ()
                    data = sheet.columns[name].data
                    rows = {row for row in select(picks, sheet) if agrees(value, data[row])}
                    if name in self._fields or not self._rows & set(select(picks, sheet)):
                        self.end()
                    if self._fields and not rows & self._rows:
                        one.verdict = "unchecked"
                    else:
                        self._rows = rows & self._rows or rows
                        self._fields.add(name)
