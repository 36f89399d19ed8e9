"""Turns a row of the kind `claims` into a claim."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, cast

from sitrep.data.documents import Claim, Label


def claim_of(row: Mapping[str, str]) -> Claim:
    """A `ValueError` says why the row is no claim."""
    if not row["claim"] and not (row["question"] and row["answer"]):
        raise ValueError("it has neither a claim, nor a question with its answer")
    return Claim(
        text=row["claim"] or row["answer"],
        question="" if row["claim"] else row["question"],
        claim_id=row["claim_id"],
        label=cast(Label, row["label"]) or None,
        doc_id=row["doc_id"],
        evidence=_sentences(row["evidence"]),
    )


def _sentences(cell: str) -> tuple[str, ...]:
    """A JSON list, or else a sentence a line."""
    listed: Sequence[Any] = cell.split("\n")
    if cell.startswith("[") and cell.endswith("]"):
        try:
            listed = json.loads(cell, strict=False)
        except (ValueError, RecursionError):
            listed = [None]
        if not all(isinstance(sentence, str) for sentence in listed):
            raise ValueError('evidence is not a list of sentences, such as ["First.", "Second."]')
    return tuple(filter(None, map(str.strip, listed)))
