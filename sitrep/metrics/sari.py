"""SARI as LaserTagger reports it: sets of 1- to 4-grams, and F1 for deletion too."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from sitrep.metrics.rouge import ngrams


class Sari(NamedTuple):
    keep: float
    add: float
    delete: float


def sari(
    source: Sequence[str], candidate: Sequence[str], references: Sequence[Sequence[str]]
) -> Sari:
    """The three parts, from 0 to 1. SARI is their mean."""
    parts = []
    for n in (1, 2, 3, 4):
        old, new = set(ngrams(source, n)), set(ngrams(candidate, n))
        wanted = [grams for reference in references if (grams := set(ngrams(reference, n)))]
        counts = Counter(gram for grams in wanted for gram in grams)
        # Keeping and deleting a gram are right to the degree that references do so.
        kept = {gram: counts[gram] / max(len(wanted), 1) for gram in old}
        deleted = {gram: 1 - share for gram, share in kept.items()}
        added = dict.fromkeys(counts.keys() - old, 1.0)
        parts.append((_f1(old & new, kept), _f1(new - old, added), _f1(old - new, deleted)))
    return Sari(*map(fmean, zip(*parts, strict=True)))


def _f1(chosen: set[tuple[str, ...]], right: dict[tuple[str, ...], float]) -> float:
    hits, relevant = sum(right.get(gram, 0) for gram in chosen), sum(right.values())
    precision, recall = hits / len(chosen) if chosen else 1, hits / relevant if relevant else 1
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0
