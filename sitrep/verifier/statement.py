"""What the verifier is asked in the pipeline, and its answer as text."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import TypeAdapter

from sitrep.data.documents import Label


@dataclass(frozen=True)
class Statement:
    """A claim. `doc_id` and `evidence` are given: they join whatever is retrieved."""

    text: str
    question: str = ""
    doc_id: str = ""
    evidence: tuple[str, ...] = ()

    @property
    def query(self) -> str:
        return f"{self.question} {self.text}".strip()


@dataclass(frozen=True)
class Answer:
    """A reference or a prediction. `claim_only` is the guess from the statement's words alone."""

    label: Label
    evidence: tuple[str, ...] = ()
    doc_id: str = ""
    confidence: float = 1.0
    claim_only: Label | None = None

    def dumps(self) -> str:
        return _JSON.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def loads(text: str) -> Answer:
        return _JSON.validate_json(text)


_JSON = TypeAdapter(Answer)
_SHORTEST_PART = 10


def overlap(piece: str, gold: str) -> bool:
    """Whether a piece holds a gold sentence, or is part of one that was cut differently."""
    piece, gold = "".join(piece.split()), "".join(gold.split())
    return gold in piece or (len(piece) >= _SHORTEST_PART and piece in gold)
