"""How the true reports of one type are worded, and with which tables each wording goes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from math import log

import numpy as np
from numpy.typing import NDArray

from sitrep.table import Table
from sitrep.verifier.reports.tracing import NOT, UNTRACED, Token
from sitrep.verifier.reports.traits import Traits

ORDERS = 3
FEATURES = 4 * ORDERS + 4

_EVERY = ""  # a run that every sentence has, so that its counts are the totals
_FEWEST_SENTENCES, _MOST_RUNS = 4, 8000
_BARRED = 0.1


def runs(tokens: Sequence[Token]) -> list[str]:
    """For each token, the runs of one, two and three tokens that end at it."""
    words = ["<start>", "<start>", *(token.word for token in tokens)]
    return [
        run
        for a, b, c in zip(words, words[1:], words[2:], strict=False)
        for run in (c, f"{b} {c}", f"{a} {b} {c}")
    ]


@dataclass(frozen=True)
class Counts:
    """`sentences[run]` hold the run, commonest first."""

    traits: Traits
    sentences: dict[str, int]


class Wording:
    """`together[row, trait]` counts the sentences with both; only common runs have a row."""

    def __init__(self, counts: Counts, together: NDArray[np.float32]) -> None:
        self.counts, self.together = counts, together
        self.traits_of = lru_cache(256)(counts.traits.of)

    @classmethod
    def learn(cls, sentences: Sequence[tuple[Table, Sequence[Token]]]) -> Wording:
        traits = Traits.learn(list(dict.fromkeys(table for table, _ in sentences)))
        held = [dict.fromkeys((_EVERY, *runs(tokens))) for _, tokens in sentences]
        seen = dict(Counter(run for own in held for run in own).most_common())
        common = sum(count >= _FEWEST_SENTENCES for count in seen.values())
        together = np.zeros((min(max(common, 1), _MOST_RUNS), len(traits)), np.float32)
        wording = cls(Counts(traits, seen), together)
        for (table, _), own in zip(sentences, held, strict=True):
            rows = np.array([wording._rows[run] for run in own if run in wording._rows], np.intp)
            together[np.ix_(rows, wording.traits_of(table))] += 1
        return wording

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.counts.sentences, range(len(self.together)), strict=False))

    @cached_property
    def _words(self) -> dict[str, int]:
        return {run: row for run, row in self._rows.items() if run.isalpha()}

    def rivals(self, table: Table, tokens: Sequence[Token]) -> list[tuple[int, str]]:
        """Words that would fit at a token's place, but that reports keep for other tables.

        These are derived words, such as "fast" where the speed is low.
        """
        seen, traits = self.counts.sentences, self.traits_of(table)
        in_type = np.array([seen[word] for word in self._words])
        found = self.together[list(self._words.values())][:, traits]
        ratios = _ratios(found, in_type, self.together[0, traits] / seen[_EVERY])
        barred = list(compress(self._words, ratios < _BARRED))
        words = ["<start>", *(token.word for token in tokens)]
        return [
            (at, rival)
            for at, (before, own, after) in enumerate(
                zip(words, words[1:], words[2:], strict=False)
            )
            if own in self._words and own not in barred
            for rival in barred
            if f"{before} {rival} {after}" in self._rows
        ]

    def features(
        self,
        table: Table,
        tokens: Sequence[Token],
        everywhere: Mapping[str, int],
        left_out: Collection[str] = (),
    ) -> NDArray[np.float32]:
        """(tokens, FEATURES): how usual each run is, and how much it conflicts with this table.

        `left_out` is the runs of a training sentence. Taking its counts away makes it, and the
        false ones made from it, look as new as the sentences to be checked will.
        """
        own, seen = runs(tokens), self.counts.sentences
        mine, one = np.array([run in left_out for run in own], np.float32), bool(left_out)
        in_type = np.array([seen.get(run, 0) for run in own], np.float32) - mine
        in_all = np.array([everywhere.get(run, 0) for run in own], np.float32) - mine
        rows, traits = np.array([self._rows.get(run, 0) for run in own]), self.traits_of(table)
        conflict = np.zeros(len(own), np.float32)
        common = (rows > 0) & (in_type >= _FEWEST_SENTENCES)
        if common.any():
            found = self.together[rows[common]][:, traits] - mine[common, None]
            shares = (self.together[0, traits] - one) / (seen[_EVERY] - one)
            conflict[common] = -np.log(_ratios(found, in_type[common], shares))
        by_run = [np.log1p(in_type) / 4, in_type == 0, np.log1p(in_all) / 4, conflict / 2]
        cells = Counter(token.word for token in tokens if token.reference)
        size = log(seen[_EVERY]) / 4
        by_token = [(cells[t.word] > 1, t.word == NOT, t.word == UNTRACED, size) for t in tokens]
        return np.hstack([np.stack(by_run, 1).reshape(len(tokens), -1), by_token], dtype=np.float32)


def _ratios(found: NDArray, totals: NDArray, shares: NDArray) -> NDArray:
    """For each run, the least over a table's traits of how often they met, against chance."""
    return ((found + 0.5) / (totals[:, None] * shares + 0.5)).min(1, initial=1)
