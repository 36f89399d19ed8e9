"""What the verifier says of a claim, and of a sentence of a report."""

from dataclasses import dataclass, field

from sitrep.data.documents import Label


@dataclass(frozen=True)
class Evidence:
    doc_id: str
    text: str


@dataclass(frozen=True)
class Verdict:
    """A confidence of 0 means that the claim was not judged, and `note` then says why.

    `leaning` is the likelier of supported and refuted, however unsure. It vouches for nothing.
    """

    label: Label
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    note: str = ""
    leaning: Label | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Fact:
    """A cell, or something computed from a column. A total has no row; a row count, no field."""

    field: str | None
    row: int | None
    text: str


@dataclass(frozen=True)
class Check:
    """The verdict on `report[start:end]`. `doubted` is the span that weighs most against it."""

    start: int
    end: int
    label: Label
    confidence: float
    facts: tuple[Fact, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    doubted: tuple[int, int] | None = None
    note: str = ""
