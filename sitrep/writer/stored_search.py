"""The search of a writer from workspace format 1, which goes on choosing the beams that it did."""

import re
from collections.abc import Sequence

from sitrep.facts.report import Flag, Report
from sitrep.facts.sheet import Sheet
from sitrep.writer.references import StoredGuard
from sitrep.writer.search import Search


class StoredSearch(Search):
    """Such a model cannot say what the checker asks of a later beam, and would only garble its
    text in trying. The checker still flags the text that is chosen."""

    def _is_settled(self, report: Report, sheet: Sheet) -> bool:
        return self._harm(report, sheet) == (0, 0)

    def _best(self, beams: Sequence[list[int]], sheet: Sheet, best: Report | None) -> Report | None:
        for ids in beams:
            if best and self._is_settled(best, sheet):
                break
            report = self._checked(ids, sheet)
            if best is None or self._harm(report, sheet) < self._harm(best, sheet):
                best = report
        return best

    def _harm(self, report: Report, sheet: Sheet) -> tuple[int, int]:
        """Counts what that format's guard saw: a broken text, a value or a known name that stands
        nowhere in the table, and an omission, which is the least of them."""
        given, fields = {v.text for v in report.values}, {v.field for v in report.values}
        guard = self._card.guard or StoredGuard()

        def is_seen(flag: Flag) -> bool:
            said = flag.subject
            if not flag.doubts_a_statement:
                return flag.kind != "omission" or said not in fields
            if any(said in texts for texts in (*sheet.table.rows, *given)):
                return False
            if flag.kind == "unsupported_direction":
                is_bearing = re.search(f"{re.escape(said)}(?:쪽| ?방향|방|진)", report.text)
                return bool(is_bearing) and sheet.table.report_type in guard.checked_directions
            return said in guard.names.known or any(map(str.isdigit, said))

        kinds = [flag.kind for flag in report.flags if is_seen(flag)]
        return len(kinds) - kinds.count("omission"), len(kinds)
