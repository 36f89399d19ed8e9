"""The one selection step: the best sentences that fit the budget and do not repeat each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.sparse import csr_array

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.wording import NEGATED, Wording

DIVERSITY = 0.7
_RESTATES_FROM = 0.7  # cosine
_RESTATEMENT_COST = np.log(1000)
_FILLER_COST = np.log(2)


@dataclass(frozen=True)
class Budget:
    sentences: float = inf
    words: float = inf


class _Said:
    """Sentences, indexed by term, so that a look-up touches only those that share one."""

    def __init__(self, vectors: csr_array, wordings: Sequence[Wording]) -> None:
        self._by_term, self.wordings = vectors.T.tocsr(), wordings

    def like(self, vectors: csr_array, row: int) -> tuple[np.ndarray, Vector]:
        """The rows that share a term with `vectors[row]`, and their cosines."""
        found = vectors[row : row + 1] @ self._by_term
        return found.indices, np.minimum(found.data, 1)


def select(
    corpus: SentencePool,
    scores: Vector,
    budget: Budget,
    read: Sequence[Wording] = (),
    diversity: float = DIVERSITY,
) -> list[int]:
    """Rows, best first. `scores` are above 0.

    Each choice multiplies the other scores by 1 - diversity × cosine. Of sentences with one gist
    only the best can be chosen. One that is close to a chosen or read sentence and adds no fact
    comes last: it is not dropped, since its verb may be the news.
    """
    gains, by_gist = np.log(scores), defaultdict(list)
    for at, wording in enumerate(corpus.wordings):
        by_gist[wording.gist].append(at)
    said, known = _Said(corpus.vectors, corpus.wordings), _Said(corpus.vectors_of(read), read)
    unchecked = np.full(len(corpus), bool(read))
    chosen: list[int] = []
    room = budget.words
    while (
        len(chosen) < budget.sentences and (row := _next(gains, corpus, room, chosen)) is not None
    ):
        wording = corpus.wordings[row]
        if unchecked[row]:
            # Gains only fall, so only the leader needs comparing with all that was read.
            others, cosines = known.like(corpus.vectors, row)
            close = (read[other] for other in others[cosines >= _RESTATES_FROM])
            alike = by_gist[wording.gist]
            gains[alike] += np.log1p(-diversity * cosines.max(initial=0))
            gains[alike] -= _RESTATEMENT_COST * any(_adds_no_fact(wording, old) for old in close)
            unchecked[alike] = False
            continue
        chosen.append(row)
        room -= corpus.words[row]
        gains[by_gist[wording.gist]] = -inf
        others, cosines = said.like(corpus.vectors, row)
        gains[others] += np.log1p(-diversity * cosines)
        for other in others[(cosines >= _RESTATES_FROM) & (gains[others] > -inf)]:
            gains[other] -= _RESTATEMENT_COST * _adds_no_fact(corpus.wordings[other], wording)
    return chosen


def _next(gains: Vector, corpus: SentencePool, room: float, chosen: Sequence[int]) -> int | None:
    """The last few words of a budget are left unused, rather than spent on a poor sentence."""
    best = int(gains.argmax())
    if corpus.words[best] <= room:
        return best if gains[best] > -inf else None
    fitting = np.where(corpus.words <= room, gains, -inf)
    row = int(fitting.argmax())
    is_filler = (
        room < corpus.words[list(chosen)].sum() and fitting[row] < gains[best] - _FILLER_COST
    )
    return None if fitting[row] == -inf or is_filler else row


def _adds_no_fact(new: Wording, old: Wording) -> bool:
    return new.facts <= old.facts and (NEGATED in new.facts) == (NEGATED in old.facts)
