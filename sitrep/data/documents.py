"""A document, and a claim about documents."""

from dataclasses import dataclass
from typing import Literal

Label = Literal["supported", "refuted", "not_enough_info"]
LABELS: tuple[Label, ...] = ("supported", "refuted", "not_enough_info")

PEOPLE = "people"
VARIED = ", varied"  # ends the generator of a claim that an entailment model has let through


@dataclass(frozen=True)
class Document:
    doc_id: str
    text: str
    title: str = ""


@dataclass(frozen=True)
class Claim:
    """A statement in `text`, or else an answer in `text` to a `question`.

    `evidence` is the sentences of `doc_id` that decide it, where they are known. `generator` is
    `people`, or names what made the claim.
    """

    text: str
    question: str = ""
    claim_id: str = ""
    label: Label | None = None
    doc_id: str = ""
    evidence: tuple[str, ...] = ()
    generator: str = PEOPLE
