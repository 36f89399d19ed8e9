"""What a trained summarizer knows apart from its neural model: `summarizer.json`."""

from dataclasses import dataclass, field
from pathlib import Path

from sitrep.artifacts.cards import SystemCard
from sitrep.summarizer.settings import DEFAULT_METHOD, DEFAULT_SENTENCES, MethodName

NEURAL, PARSER = "neural", "parser"  # folders beside the card


@dataclass(frozen=True)
class Classifier:
    """Logistic regression: a weight for each feature and for each token."""

    bias: float
    features: dict[str, float]
    tokens: dict[str, float]


@dataclass(frozen=True)
class Card(SystemCard):
    """`background` counts train's terms. `dev_scores` are each compared method's ROUGE.

    `own_terms` are those that train's summaries use when their documents do not. `knows_logs` says
    whether train had logs. It is None where the default method was not on offer, and a log then
    goes to `method` like any text.
    """

    system = "summarizer"

    method: MethodName = DEFAULT_METHOD
    sentences: int = DEFAULT_SENTENCES
    background: dict[str, int] = field(default_factory=dict)
    classifier: Classifier | None = None
    source_words: int = 0
    own_terms: tuple[str, ...] = ()
    dev_scores: dict[str, float] = field(default_factory=dict)
    knows_logs: bool | None = None


def network_in(folder: Path | None) -> Path | None:
    """The folder of a summarizer's neural model, if one was trained."""
    return folder / NEURAL if folder and any((folder / NEURAL).glob("*.json")) else None
