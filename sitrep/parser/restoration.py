"""Restores contracted morphemes (흘렸 to 흘리 and 었), by rules learned from train.

A rule rewrites the end of a segment's letters, so one seen on 흘렸 also serves 튕겼. The rule with
the most context wins: the segment between its neighbours, the segment, then ever shorter ends.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix
from typing import Self
from unicodedata import normalize

from sitrep.parser.segments import Segment, neighbours

Rule = tuple[int, str]  # letters to cut, and what to add; a space parts morphemes

_KEEP: Rule = (0, "")
_LONGEST_END = 6


@dataclass(frozen=True)
class Restorer:
    """`rules[tag][context]` holds only what a shorter context would get wrong."""

    rules: dict[str, dict[str, Rule]]

    @classmethod
    def learn(cls, words: Mapping[tuple[Segment, ...], int]) -> Self:
        seen: dict[str, Counter[tuple[str, Segment, str]]] = defaultdict(Counter)
        for word, count in words.items():
            around = neighbours([segment.surface for segment in word])
            for segment, (before, after) in zip(word, around, strict=True):
                seen[segment.tag][before, segment, after] += count
        return cls(
            {
                tag: _learn(cases)
                for tag, cases in seen.items()
                if any(segment.morphemes != (segment.surface,) for _, segment, _ in cases)
            }
        )

    def needing_neighbours(self) -> set[tuple[str, str]]:
        """The segments, with their tags, whose morphemes depend on what stands around them."""
        return {
            (normalize("NFC", context.split(" ")[1]), tag)
            for tag, rules in self.rules.items()
            for context in rules
            if " " in context[1:]
        }

    def __call__(self, surface: str, tag: str, before: str, after: str) -> tuple[str, ...]:
        """One morpheme for each part of the tag."""
        if rules := self.rules.get(tag):
            letters = normalize("NFD", surface)
            for context in [*filter(None, reversed(_contexts(before, letters, after))), ""]:
                if (rule := rules.get(context)) == _KEEP:
                    break
                if rule:
                    restored = normalize("NFC", letters[: len(letters) - rule[0]] + rule[1])
                    if all(morphemes := restored.split(" ")):
                        return tuple(morphemes)
        return (surface,) * (tag.count("+") + 1)


def _contexts(before: str, letters: str, after: str) -> list[str]:
    ends = [letters[-size:] if size <= len(letters) else "" for size in range(1, _LONGEST_END + 1)]
    around = [f" {letters}", f"{before} {letters}", f" {letters} {after}"]
    return [*ends, *around, f"{before} {letters} {after}"]


def _learn(cases: Mapping[tuple[str, Segment, str], int]) -> dict[str, Rule]:
    contexts, wanted, bare = [], [], Counter[Rule]()
    for (before, segment, after), count in cases.items():
        letters = normalize("NFD", segment.surface)
        target = normalize("NFD", " ".join(segment.morphemes))
        kept = len(commonprefix([letters, target]))  # noqa: RUF071
        contexts.append(_contexts(before, letters, after))
        wanted.append(((len(letters) - kept, target[kept:]), count))
        bare[0, "".join(f" {morpheme}" for morpheme in segment.morphemes[1:])] += count
    rules = {"": bare.most_common(1)[0][0]}
    given = [rules[""]] * len(wanted)
    for level in range(len(contexts[0])):
        groups = defaultdict(list)
        for case, own in enumerate(contexts):
            groups[own[level]].append(case)
        for context, members in groups.items():
            if context in rules or all(given[case] == wanted[case][0] for case in members):
                continue
            votes = Counter[Rule]()
            for rule, count in (wanted[case] for case in members):
                # An end speaks for unseen words, so there each word has one vote.
                votes[rule] += 1 if level < _LONGEST_END else count
            best = votes.most_common(1)[0][0]
            if best[0] <= len(context) and any(given[case] != best for case in members):
                rules[context] = best
                for case in members:
                    given[case] = best
    return rules
