"""Puts BM25's and the encoder's scores on one scale, mixes them, and ranks documents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitrep.search.passages import Passages

DENSE_DEPTH = 500  # passages that get a dense score

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Match:
    """One query's score for each passage by each method, from 0 to 1. At 0 it was not found."""

    bm25: Scores
    dense: Scores

    def fused(self, dense_weight: float) -> Scores:
        return self.bm25 + np.float32(dense_weight) * (self.dense - self.bm25)


def scale_bm25(scores: Scores) -> Scores:
    return scores / (scores.max() or 1)


def scale_dense(nearest: Scores) -> Scores:
    """Inner products have no natural zero, so the last of the nearest passages is just above it."""
    above = nearest - nearest.min() + np.float32(1e-6)
    return above / above.max()


def best_documents(passages: Passages, scores: Scores, top: int) -> list[int]:
    """A document scores as its best passage does. Ties keep the collection's order."""
    best = np.maximum.reduceat(scores, passages.bounds[:-1])
    least = np.partition(best, -top)[-top] if top < len(best) else 0
    found = np.flatnonzero((best >= least) & (best > 0))
    return found[np.argsort(-best[found], kind="stable")][:top].tolist()
