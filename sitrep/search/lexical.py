"""BM25 over passages and over whole documents, and how much of a query a passage covers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sitrep.interface.progress import in_chunks
from sitrep.search.passages import Passages
from sitrep.text.terms import terms

_K1, _B = 1.2, 0.75
_LEVELS = ("passages", "documents")
_UNSEEN_PASSAGES = 20  # keeps the weights of terms sensible in a collection of a few passages


@dataclass(frozen=True)
class Lexical:
    """The two BM25 indexes share their term ids."""

    passages: Passages
    by_passage: Any
    by_document: Any

    @classmethod
    def build(cls, passages: Passages) -> Self:
        vocabulary = {"": 0}

        def ids(text: str) -> list[int]:
            return [vocabulary.setdefault(term, len(vocabulary)) for term in terms(text)]

        parts, wholes = [], []
        for numbers in in_chunks(range(len(passages.documents)), "Counting terms"):
            for number in numbers:
                # The empty term keeps a collection with no word from having a mean length of 0.
                title = ids(passages.documents[number].title) or [0]
                own = [ids(passages.text(at)) for at in range(*passages.bounds[number:][:2])]
                parts += [title + body for body in own]
                wholes.append(title + [term for body in own for term in body])
        indexes = [_bm25()(k1=_K1, b=_B, csc_backend="scipy") for _ in _LEVELS]
        for index, corpus in zip(indexes, (parts, wholes), strict=True):
            index.index((corpus, vocabulary), show_progress=False)
        return cls(passages, *indexes)

    @classmethod
    def load(cls, folder: Path, passages: Passages) -> Self:
        return cls(
            passages, *(_bm25().load(folder / level, show_progress=False) for level in _LEVELS)
        )

    def save(self, folder: Path) -> None:
        for level, index in zip(_LEVELS, (self.by_passage, self.by_document), strict=True):
            index.save(folder / level, show_progress=False)

    def scores(self, query: str) -> NDArray[np.float32]:
        """Each passage's score plus its document's, since a query's words may be far apart."""
        ids = self.by_passage.get_tokens_ids(terms(query))
        whole = self.by_document.get_scores_from_ids(ids)
        return self.by_passage.get_scores_from_ids(ids) + whole[self.passages.owners]

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        at, starts = self.by_passage.vocab_dict.get(term), self.by_passage.scores["indptr"]
        return 0 if at is None else int(starts[at + 1] - starts[at])

    def frequencies(self) -> dict[str, int]:
        counts = np.diff(self.by_passage.scores["indptr"]).tolist()
        return {term: counts[at] for term, at in self.by_passage.vocab_dict.items()}

    def coverage(self, query: str, passages: Sequence[int]) -> list[float]:
        """The share of the query's terms in each passage, where a rare term counts for more."""
        size = len(self.passages) + _UNSEEN_PASSAGES
        weights = {term: log(1 + size / (1 + self.frequency(term))) for term in terms(query)}
        held = (set(terms(self.passages.titled(passage))) for passage in passages)
        total = sum(weights.values()) or 1.0
        return [sum(w for term, w in weights.items() if term in own) / total for own in held]


def _bm25() -> Any:
    from bm25s import BM25

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # on import it sets itself to DEBUG
    return BM25
