"""TF-IDF vectors, with document frequencies from training."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, log

from sitrep.retriever.terms import terms

_MOST_TERMS = 200_000


@dataclass(frozen=True)
class TfIdf:
    """`frequencies` counts the sentences, of `total`, that hold a term. Any other is in one."""

    total: int
    frequencies: dict[str, int]

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> TfIdf:
        distinct = dict.fromkeys(sentences)
        seen = Counter(term for sentence in distinct for term in dict.fromkeys(terms(sentence)))
        return cls(len(distinct), {term: n for term, n in seen.most_common(_MOST_TERMS) if n > 1})

    def vector(self, text: str) -> dict[str, float]:
        """Of length 1."""
        weights = {
            term: (1 + log(count))
            * (1 + log((2 + self.total) / (1 + self.frequencies.get(term, 1))))
            for term, count in Counter(terms(text)).items()
        }
        length = hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
