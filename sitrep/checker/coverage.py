"""Which of a table's fields a report speaks of, and which it is expected to."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from sitrep.facts.data import Quantity
from sitrep.facts.sheet import Column, Sheet

# A field is expected where this share of at least this many reports speak of it.
_EXPECTED_SHARE, _FEWEST_REPORTS = 0.95, 10
# A cue comes with its field this surely, this often, and correlates with it at least this much.
_CUE_PRECISION, _FEWEST_CUES, _CUE_CORRELATION = 0.97, 20, 0.1


class Account(NamedTuple):
    """The fields that a table has something to tell of, those that its report `gives`, and the
    report's other words."""

    present: Collection[str]
    gives: Collection[str]
    words: Collection[str]


def account(
    sheet: Sheet, text: str, gives: Iterable[str], names: Iterable[tuple[int, int]]
) -> Account:
    letters = list(text.lower() if len(text.lower()) == len(text) else text)
    for start, end in names:
        letters[start:end] = " " * (end - start)
    present = [name for name, column in sheet.columns.items() if _tells(column)]
    return Account(present, set(gives), set(re.findall(r"[^\W\d]{2,}", "".join(letters))))


def _tells(column: Column) -> bool:
    """A count of nothing may go unsaid."""
    is_count = column.role.kind == "number"
    return any(
        one is not None and not (is_count and isinstance(one, Quantity) and not one.number)
        for one in column.data
    )


@dataclass(frozen=True)
class Coverage:
    """A report speaks of a field by its value, or by one of `cues`: kid-friendly for a cell yes."""

    cues: dict[str, str] = field(default_factory=dict)
    expected: tuple[str, ...] = ()

    @classmethod
    def learn(cls, accounts: Sequence[Account]) -> Coverage:
        return cls(_learn_cues(accounts)).expecting(accounts)

    def expecting(self, accounts: Sequence[Account]) -> Coverage:
        """The same cues, with the fields that these reports give."""
        present = Counter(name for one in accounts for name in one.present)
        spoken = Counter(name for one in accounts for name in self.spoken_of(one))
        expected = (
            name
            for name, count in present.items()
            if count >= _FEWEST_REPORTS and spoken[name] >= min(count, _EXPECTED_SHARE * count + 1)
        )
        return Coverage(self.cues, tuple(expected))

    def spoken_of(self, one: Account) -> set[str]:
        cued = (self.cues[word] for word in one.words if word in self.cues)
        return {*one.gives, *cued}.intersection(one.present)

    def omitted(self, one: Account) -> list[str]:
        spoken = self.spoken_of(one)
        return [name for name in self.expected if name in one.present and name not in spoken]


def _learn_cues(accounts: Sequence[Account]) -> dict[str, str]:
    """Only a field that reports give in other words needs a cue. The words around a quoted value
    are none: they may stand there with the wrong value, or none."""
    present = Counter(name for one in accounts for name in one.present)
    quoted = Counter(name for one in accounts for name in Coverage().spoken_of(one))
    seen: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for one in accounts:
        for word in one.words:
            seen[word] += 1
            together[word].update(one.present)
    total, cues = len(accounts), {}
    for word, count in sorted(seen.items()):
        phi = {
            name: (both * total - count * present[name])
            / sqrt(count * (total - count) * present[name] * (total - present[name]))
            for name, both in together[word].items()
            if _FEWEST_CUES <= count < total and present[name] < total
        }
        if phi:
            name = max(phi, key=phi.__getitem__)
            sure = together[word][name] >= _CUE_PRECISION * count and phi[name] >= _CUE_CORRELATION
            if sure and quoted[name] < _EXPECTED_SHARE * present[name]:
                cues[word] = name
    return cues
