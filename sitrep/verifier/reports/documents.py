"""Lets documents speak on a report's sentence, where they are about the very same event.

Reports of one type are worded alike, so likeness proves nothing. A document's sentence counts only
if it has all the sentence's times and dates, and all of its other values but one.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from sitrep.table import Table
from sitrep.verifier.claims import ClaimChecker
from sitrep.verifier.evidence import Piece
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Check, Evidence, Fact, Verdict
from sitrep.writer.forms import forms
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
        number: Statement(sentences[number][1])
        for number, check in enumerate(checks)
        if check.label == "supported" and len(check.facts) >= _FEWEST_SHARED
    }
    cases = {}
    retrieved = claims.finder.retrieve(list(asked.values()))
    for (number, statement), doc_ids in zip(asked.items(), retrieved, strict=True):
        pieces = claims.finder.pieces(statement, doc_ids)
        if same := [piece for piece in pieces if _is_same_event(piece, checks[number].facts)]:
            cases[number] = statement, same
    verdicts = dict(zip(cases, claims.verdicts(list(cases.values())), strict=True))
    return [
        _with(check, verdicts[number], cases[number][1]) if number in verdicts else check
        for number, check in enumerate(checks)
    ]


def _is_same_event(piece: Piece, facts: Sequence[Fact]) -> bool:
    whole = f"{piece.title} {piece.text}"
    missing = []
    for fact in facts:
        spellings = forms(fact.text)
        written = [t for name, t in spellings.items() if t in whole and not _PARTIAL.match(name)]
        if not any(any(Text(whole).find(text)) for text in written):
            missing.append(fact)
            if len(missing) > 1 or any(name.startswith(("time", "date")) for name in spellings):
                return False
    return len(facts) - len(missing) >= _FEWEST_SHARED


def _with(check: Check, verdict: Verdict, pieces: Sequence[Piece]) -> Check:
    if verdict.label == "refuted" and verdict.confidence >= _SURE:
        refuted = replace(check, label="refuted", confidence=verdict.confidence)
        return replace(refuted, evidence=verdict.evidence, note=_CONFLICT)
    return replace(check, evidence=tuple(Evidence(piece.doc_id, piece.text) for piece in pieces))
