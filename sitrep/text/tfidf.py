"""TF-IDF vectors, with document frequencies from training."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import hypot, log
from typing import Any

import numpy as np

from sitrep.text.terms import terms

_MOST_TERMS = 200_000


def idf(total: int, holding: Any, log: Callable[[Any], Any] = np.log) -> Any:
    """The smoothed weight of a term that `holding` of `total` texts have; also for arrays."""
    return 1 + log((1 + total) / (1 + holding))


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
            term: (1 + log(count)) * idf(self.total + 1, self.frequencies.get(term, 1), log)
            for term, count in Counter(terms(text)).items()
        }
        length = hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
