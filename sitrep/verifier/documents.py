"""Lets documents speak on a report's sentence, where they are about the very same event.

Reports of one type are worded alike, so likeness proves nothing. A document's sentence counts only
if it has every name, time and date of the report's sentence, and all of its numbers but one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from sitrep.data.table import Table
from sitrep.facts.cells import read_moment
from sitrep.facts.numerals import plain_number
from sitrep.facts.quoting import gives
from sitrep.verifier.sentences import Sentence
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Check, Evidence, Verdict

if TYPE_CHECKING:
    from sitrep.verifier.evidence import Finder, Piece
    from sitrep.verifier.opinion import Case

_FEWEST_SHARED = 3
_SURE = 0.8
_CONFLICT = "A document about the same event says otherwise."
_UNSURE = "Documents about the same event do not settle this."


def tells_an_event(sentence: Sentence) -> bool:
    """Whether it gives enough of its table for a document to be about the same event."""
    return len(sentence.facts) >= _FEWEST_SHARED


def against_documents(
    sentences: Sequence[Sentence], finder: Finder, judge: Callable[[list[Case]], list[Verdict]]
) -> list[Check | None]:
    """None for a sentence that no document bears on. `judge` is called only if one does."""
    statements = [Statement(one.text) for one in sentences]
    cases: dict[int, Case] = {}
    for at, doc_ids in enumerate(finder.retrieve(statements)):
        pieces = finder.pieces(statements[at], doc_ids)
        if same := [piece for piece in pieces if _bears_on(piece, sentences[at])]:
            cases[at] = statements[at], same
    verdicts = dict(zip(cases, judge(list(cases.values())), strict=True)) if cases else {}
    return [
        _check(one, verdicts[at], cases[at][1]) if at in cases else None
        for at, one in enumerate(sentences)
    ]


def is_same_event(text: str, table: Table, stated: Sequence[str]) -> bool:
    """`stated` are the cells that the report's sentence gives."""
    missing = [cell for cell in stated if not gives(text, cell)]
    if len(missing) > 1 or len(stated) - len(missing) < _FEWEST_SHARED:
        return False
    if any(plain_number(cell) is None or read_moment(cell, True) for cell in missing):
        return False
    # A sentence with no time of its own is still about the time of its table.
    moments = _moments(table)
    return not moments or any(gives(text, cell) for cell in moments)


@lru_cache(maxsize=16)
def _moments(table: Table) -> frozenset[str]:
    return frozenset(cell for row in table.rows for cell in row if read_moment(cell, True))


def _bears_on(piece: Piece, sentence: Sentence) -> bool:
    """People's reports are documents too, named after their tables. None vouches for itself."""
    table, cells = sentence.table, [fact.text for fact in sentence.facts]
    is_own = bool(table.report_id) and piece.doc_id.endswith(f"/{table.report_id}")
    if is_own and sentence.text in piece.text:
        return False
    return is_same_event(f"{piece.title} {piece.text}", table, cells)


def _check(sentence: Sentence, verdict: Verdict, pieces: Sequence[Piece]) -> Check:
    read = tuple(Evidence(piece.doc_id, piece.text) for piece in pieces)
    check = Check(sentence.start, sentence.end, "not_enough_info", 0.0, sentence.facts, read)
    if verdict.label == "not_enough_info":
        return replace(check, confidence=verdict.confidence, note=verdict.note or _UNSURE)
    if verdict.confidence < _SURE:
        return replace(check, note=_UNSURE)
    note = _CONFLICT if verdict.label == "refuted" else verdict.note
    sure = replace(check, label=verdict.label, confidence=verdict.confidence)
    return replace(sure, evidence=verdict.evidence or read, note=note)
