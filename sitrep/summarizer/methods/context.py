"""What a method is given besides the sentences, and what an abstractive one gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sitrep.interface.errors import InputError
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.resources import Resources

MAX_REWRITTEN_SENTENCES = 20_000


@dataclass(frozen=True)
class Context:
    """`wanted` is about how many sentences will be chosen. A method may add to `notes`."""

    resources: Resources = field(default_factory=Resources)
    wanted: int = 3
    background: Mapping[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_log: bool = False


class Draft(NamedTuple):
    """A written sentence, and the row of the input sentence that it rests on most.

    Drafts with the same `version_of` are longer and shorter forms, of which one is chosen.
    """

    text: str
    score: float
    row: int
    version_of: str = ""


def check_size(corpus: SentencePool, method: str) -> None:
    if len(corpus) > MAX_REWRITTEN_SENTENCES:
        raise InputError(
            f"The method {method} takes {MAX_REWRITTEN_SENTENCES:,} sentences, and there are "
            f"{len(corpus):,}. Narrow them with a query, or use an extractive method."
        )
