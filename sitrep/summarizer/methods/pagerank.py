"""PageRank on an undirected graph that is given as a product, so that it need not be stored."""

from collections.abc import Callable

import numpy as np

from sitrep.summarizer.corpus import Vector

_DAMPING = 0.85
_TOLERANCE = 1e-7
_MOST_STEPS = 200


def pagerank(times: Callable[[Vector], Vector], nodes: int) -> Vector:
    """`times(x)` is W @ x, for the symmetric matrix of edge weights. The ranks add up to 1."""
    degrees = times(np.ones(nodes))
    shares = np.divide(1, degrees, out=np.zeros(nodes), where=degrees > 1e-9)
    ranks = np.ones(nodes) / max(nodes, 1)
    for _ in range(_MOST_STEPS if nodes else 0):
        passed = _DAMPING * times(ranks * shares)
        # What is not passed along an edge, a lone node's rank included, is spread evenly.
        ranks, before = passed + (1 - passed.sum()) / nodes, ranks
        if np.abs(ranks - before).sum() < _TOLERANCE:
            break
    # Equal sentences must tie exactly, so that the earlier one is chosen on every machine.
    return np.round(ranks * nodes, 9) / max(nodes, 1)
