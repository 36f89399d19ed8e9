"""Chooses the phrases that an editor may add.

Each pair needs a set of phrases. Covering most pairs with few phrases is NP-hard.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sitrep.editor.tags import NOTHING, Phrase, Tag

Needs = Sequence[Sequence[Phrase]]

_SIZES = (0, 10, 25, 50, 100, 250, 500, 1000, 2500)


@dataclass(frozen=True)
class PhraseVocabulary:
    """`coverage[choice][size]` is the share of pairs whose phrases are all among that many."""

    phrases: tuple[Phrase, ...]
    coverage: dict[str, dict[int, float]]

    @classmethod
    def learn(cls, needs: Needs, size: int, choice: str, min_count: int) -> "PhraseVocabulary":
        counts = Counter(phrase for own in needs for phrase in own)
        # A phrase with a digit could put a value into a text that does not have it.
        frequent = [
            phrase
            for phrase, count in counts.most_common()
            if count >= min_count and not any(map(str.isdigit, str(phrase)))
        ]
        rankings = {"frequency": frequent, "coverage": _by_coverage(needs, frequent)}
        sizes = sorted({min(one, len(frequent)) for one in (*_SIZES, size)})
        coverage = {name: _coverage(needs, ranked, sizes) for name, ranked in rankings.items()}
        return cls(tuple(rankings[choice][:size]), coverage)


def needed(tags: Sequence[Tag]) -> list[Phrase]:
    return list(dict.fromkeys(tag.phrase for tag in tags if tag.phrase != NOTHING))


def _by_coverage(needs: Needs, frequent: Sequence[Phrase]) -> list[Phrase]:
    """Next comes the phrase that completes most pairs; of equals, the more frequent."""
    ranks = {phrase: rank for rank, phrase in enumerate(frequent)}
    missing = [{ranks[p] for p in own} for own in needs if all(p in ranks for p in own)]
    users = defaultdict(list)
    for own in missing:
        for rank in own:
            users[rank].append(own)
    gains = Counter(min(own) for own in missing if len(own) == 1)
    # Gains only grow, so a phrase's newest entry leaves the heap before its older ones.
    heap = sorted((-gains[rank], rank) for rank in range(len(frequent)))
    chosen: dict[int, Phrase] = {}
    while heap:
        _, rank = heapq.heappop(heap)
        chosen.setdefault(rank, frequent[rank])
        for own in users.pop(rank, ()):
            own.remove(rank)
            if len(own) == 1:
                (last,) = own
                gains[last] += 1
                heapq.heappush(heap, (-gains[last], last))
    return list(chosen.values())


def _coverage(needs: Needs, ranked: Sequence[Phrase], sizes: Sequence[int]) -> dict[int, float]:
    ranks = {phrase: rank for rank, phrase in enumerate(ranked)}
    last = [max((ranks.get(p, len(ranked)) for p in own), default=-1) for own in needs]
    return {size: sum(rank < size for rank in last) / max(len(needs), 1) for size in sizes}
