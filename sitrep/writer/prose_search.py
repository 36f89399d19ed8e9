"""The search for a model that words its reports freely."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitrep.checker.checker import Checker
from sitrep.facts.report import Report
from sitrep.facts.sheet import Sheet
from sitrep.writer.search import Search
from sitrep.writer.vetting import Vetting

if TYPE_CHECKING:
    from sitrep.writer.card import Card
    from sitrep.writer.decoder import Decode


class ProseSearch(Search):
    """It takes the first text that nothing speaks against. Prose always leaves fields out."""

    def __init__(self, card: Card, decode: Decode, checker: Checker, vet: Vetting | None) -> None:
        super().__init__(card, decode, checker)
        self._vet = vet

    def _widths(self) -> list[int]:
        """Wider beams would cost seconds a table to vet."""
        return super()._widths()[:-1]

    def _is_settled(self, report: Report, sheet: Sheet) -> bool:
        return all(flag.kind == "omission" for flag in report.flags)

    def _best(self, beams: Sequence[list[int]], sheet: Sheet, best: Report | None) -> Report | None:
        for ids in beams:
            report = self._checked(ids, sheet)
            if self._vet and self._is_settled(report, sheet):
                report = self._vet(report, sheet.table)
            if self._is_settled(report, sheet):
                return report
            best = best or report
        return best
