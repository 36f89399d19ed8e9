"""Lets documents speak on a report's sentence, where they are about the very same event.

Reports of one type are worded alike, so likeness proves nothing. A document's sentence counts only
if it has every name, time and date of the report's sentence, and all of its numbers but one.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from sitrep.table import Table
from sitrep.verifier.claims import ClaimChecker
from sitrep.verifier.evidence import Piece
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Check, Evidence, Verdict
from sitrep.writer.forms import forms, number
from sitrep.writer.mentions import Text

_FEWEST_SHARED = 3
_SURE = 0.8
_PARTIAL = re.compile(r"part|rounded|date as (?:YYYY|M월|D일)$")  # forms that fit other cells too
_CONFLICT = "The table supports this, but a document about the same event does not."


def against_documents(
    sentences: Sequence[tuple[Table, str]], checks: Sequence[Check], claims: ClaimChecker
) -> list[Check]:
    """A document can refute what the table supports, but cannot clear what the table refutes."""
    asked = {
        at: Statement(sentences[at][1])
        for at, check in enumerate(checks)
        if check.label == "supported" and len(check.facts) >= _FEWEST_SHARED
    }
    cases = {}
    retrieved = claims.finder.retrieve(list(asked.values()))
    for (at, statement), doc_ids in zip(asked.items(), retrieved, strict=True):
        table, cells = sentences[at][0], [fact.text for fact in checks[at].facts]
        pieces = claims.finder.pieces(statement, doc_ids)
        if same := [p for p in pieces if is_same_event(f"{p.title} {p.text}", table, cells)]:
            cases[at] = statement, same
    verdicts = dict(zip(cases, claims.verdicts(list(cases.values())), strict=True))
    return [
        _with(check, verdicts[at], cases[at][1]) if at in verdicts else check
        for at, check in enumerate(checks)
    ]


def is_same_event(text: str, table: Table, stated: Sequence[str]) -> bool:
    """`stated` are the cells that the report's sentence gives."""
    missing = [cell for cell in stated if not _gives(text, cell)]
    if len(missing) > 1 or len(stated) - len(missing) < _FEWEST_SHARED:
        return False
    if any(number(cell) is None or _is_moment(cell) for cell in missing):
        return False
    # A sentence with no time of its own is still about the time of its table.
    moments = [cell for row in table.rows for cell in row if _is_moment(cell)]
    return not moments or any(_gives(text, cell) for cell in moments)


def _gives(text: str, cell: str) -> bool:
    return any(
        spelling in text and not _PARTIAL.match(form) and any(Text(text).find(spelling))
        for form, spelling in forms(cell).items()
    )


def _is_moment(cell: str) -> bool:
    return any(form.startswith(("time", "date")) for form in forms(cell))


def _with(check: Check, verdict: Verdict, pieces: Sequence[Piece]) -> Check:
    if verdict.label == "refuted" and verdict.confidence >= _SURE:
        refuted = replace(check, label="refuted", confidence=verdict.confidence)
        return replace(refuted, evidence=verdict.evidence, note=_CONFLICT)
    return replace(check, evidence=tuple(Evidence(piece.doc_id, piece.text) for piece in pieces))
