"""Lets a cross-encoder reorder the documents that come near the best one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitrep.search.passages import Passages

if TYPE_CHECKING:
    from sitrep.text.reranker import Reranker

Ranking = list[tuple[int, float]]  # each document's best passage, and its score

DEPTH = 10
# What scores under this share of the best hardly ever overtakes it, so it is not read.
LEAST_SHARE = 0.55
# Of a logit, beside a score from 0 to 1. By itself the reranker is no better than BM25.
_WEIGHT = 0.08


def reranked(
    queries: Sequence[str], rankings: Sequence[Ranking], passages: Passages, model: "Reranker"
) -> list[Ranking]:
    """The scores stay in their places, so they still fall from each hit to the next."""
    rivals = list(map(_rivals, rankings))
    pairs = [
        (query, passages.titled(passage))
        for query, own in zip(queries, rivals, strict=True)
        for passage, _ in own
    ]
    logits, results = iter(model.scores(pairs)), []
    for ranking, own in zip(rankings, rivals, strict=True):
        merit = {passage: score + _WEIGHT * next(logits) for passage, score in own}
        order = sorted(merit, key=merit.__getitem__, reverse=True)
        moved = [(passage, score) for passage, (_, score) in zip(order, own, strict=True)]
        results.append(moved + ranking[len(own) :])
    return results


def _rivals(ranking: Ranking) -> Ranking:
    near = [one for one in ranking[:DEPTH] if one[1] >= LEAST_SHARE * ranking[0][1]]
    return near if len(near) > 1 else []
