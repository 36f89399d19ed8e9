"""ROUGE-N, L, S and SU over tokens, as ROUGE-1.5.5 defines them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from sitrep.interface.errors import InputError

Sentences = Sequence[Sequence[str]]
Pooling = Literal["average", "best"]

NAME = re.compile(r"rouge-(?:(?P<n>[1-9])|l|s(?P<unigrams>u?)(?P<gap>\d*))")


class Rouge(NamedTuple):
    precision: float
    recall: float
    f: float


def rouge(
    name: str, candidate: Sentences, references: Sequence[Sentences], pooling: Pooling = "average"
) -> Rouge:
    """`average` pools the references' counts (`-f A`); `best` takes the best recall (`-f B`)."""
    if not (kind := NAME.fullmatch(name)):
        raise InputError(f"{name} is none of rouge-N, rouge-l, rouge-sN and rouge-suN.")
    stated = _units(kind, candidate)
    counts = []
    for reference in references:
        wanted = _units(kind, reference)
        shared = _in_subsequences(candidate, reference) if name == "rouge-l" else wanted
        counts.append(((stated & shared).total(), stated.total(), wanted.total()))
    if pooling == "best":
        counts = sorted(counts, key=lambda count: -count[0] / max(count[2], 1))[:1]
    hits, selected, relevant = (sum(count[place] for count in counts) for place in range(3))
    if not hits:
        return Rouge(0.0, 0.0, 0.0)
    return Rouge(hits / selected, hits / relevant, 2 * hits / (selected + relevant))


def ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))


def _units(kind: re.Match[str], sentences: Sentences) -> Counter[tuple[str, ...]]:
    tokens = list(chain(*sentences))
    if kind["gap"] is None:
        return ngrams(tokens, int(kind["n"] or 1))
    reach = int(kind["gap"]) + 2 if kind["gap"] else len(tokens)
    pairs: Counter[tuple[str, ...]] = Counter(
        (first, second) for at, first in enumerate(tokens) for second in tokens[at + 1 : at + reach]
    )
    # The script leaves out the last unigram.
    return pairs + ngrams(tokens[:-1], 1) if kind["unigrams"] else pairs


def _in_subsequences(candidate: Sentences, reference: Sentences) -> Counter[tuple[str, ...]]:
    """The reference's tokens that are in a longest common subsequence with any sentence."""
    return Counter(
        (sentence[place],)
        for sentence in reference
        for place in set().union(*(_subsequence(sentence, other) for other in candidate))
    )


def _subsequence(ours: Sequence[str], theirs: Sequence[str]) -> set[int]:
    longest = [[0] * (len(theirs) + 1)]
    for token in ours:
        above, row = longest[-1], [0]
        for j, other in enumerate(theirs):
            row.append(above[j] + 1 if token == other else max(above[j + 1], row[j]))
        longest.append(row)
    places, i, j = set(), len(ours), len(theirs)
    while i and j:
        if ours[i - 1] == theirs[j - 1]:
            i, j = i - 1, j - 1
            places.add(i)
        elif longest[i - 1][j] >= longest[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return places
