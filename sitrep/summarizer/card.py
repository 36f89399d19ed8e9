"""What a trained summarizer knows apart from its neural model: `summarizer.json`."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.errors import DamagedError, InputError
from sitrep.summarizer.settings import DEFAULT_METHOD, DEFAULT_SENTENCES, MethodName

NEURAL, PARSER = "neural", "parser"  # folders beside the card

_FILE = "summarizer.json"


@dataclass(frozen=True)
class Classifier:
    """Logistic regression: a weight for each feature and for each token."""

    bias: float
    features: dict[str, float]
    tokens: dict[str, float]


@dataclass(frozen=True)
class Card:
    """`background` counts train's terms. `dev_scores` are each compared method's ROUGE.

    `own_terms` are those that train's summaries use when their documents do not.
    """

    method: MethodName = DEFAULT_METHOD
    sentences: int = DEFAULT_SENTENCES
    background: dict[str, int] = field(default_factory=dict)
    classifier: Classifier | None = None
    source_words: int = 0
    own_terms: tuple[str, ...] = ()
    dev_scores: dict[str, float] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(TypeAdapter(Card).dump_json(self))


def network_in(folder: Path | None) -> Path | None:
    """The folder of a summarizer's neural model, if one was trained."""
    return folder / NEURAL if folder and any((folder / NEURAL).glob("*.json")) else None


def load_card(folder: Path) -> Card:
    if not (path := folder / _FILE).is_file():
        raise InputError(
            f"{folder} holds no summarizer. Make one with `sitrep export summarizer DIR`."
        )
    try:
        return TypeAdapter(Card).validate_json(path.read_bytes())
    except ValidationError as error:
        raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
