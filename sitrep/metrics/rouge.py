"""ROUGE over tokens, as ROUGE-1.5.5 defines it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Rouge(NamedTuple):
    precision: float
    recall: float
    f: float


def rouge_n(candidate: Sequence[str], references: Sequence[Sequence[str]], n: int) -> Rouge:
    """Counts are pooled over the references, which is that script's `-f A`."""
    grams = _ngrams(candidate, n)
    wanted = [_ngrams(reference, n) for reference in references]
    hits = sum((grams & reference).total() for reference in wanted)
    if not hits:
        return Rouge(0.0, 0.0, 0.0)
    precision = hits / (grams.total() * len(wanted))
    recall = hits / sum(reference.total() for reference in wanted)
    return Rouge(precision, recall, 2 * precision * recall / (precision + recall))


def _ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))
