"""Reads predicates and their arguments off a Korean sentence's dependency tree, compressed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sitrep.summarizer.wording import is_negation
from sitrep.text.analyser import Word
from sitrep.text.hangul import final_of

Role = Literal["subject", "object", "setting", "other"]

_ROLES: dict[str, Role] = {"은": "subject", "는": "subject", "이": "subject", "가": "subject"}
_ROLES |= {"을": "object", "를": "object"}
_ASIDES = ("cc", "discourse", "vocative", "punct")
_PART_OF_PREDICATE = ("aux", "cop", "fixed", "flat", "mark")
_SEQUENCE = re.compile(r"(?:(?<![다라려자냐])고|며|지만|으나|[하되]여|[해어아]서),?$")
_COORDINATED = re.compile(r"(.*[가-힣](?<![있겠]))(?:고|으며|으나|지만),?")


@dataclass(frozen=True)
class Argument:
    """`text` of a subject or object is without its particle. A `setting` is a time or a place."""

    role: Role
    text: str
    particle: str
    entity: str


@dataclass(frozen=True)
class Frame:
    predicate: str
    lemma: str
    arguments: tuple[Argument, ...]


def find_frames(words: Sequence[Word]) -> list[Frame]:
    """The last clause, and earlier ones that stand beside it in the past tense."""
    predicates = [at for at, word in enumerate(words) if _is_predicate(word)]
    if not predicates or any("?" in word.text for word in words):
        return []
    tree, main = _Tree(words), predicates[-1]
    while words[main].relation in _PART_OF_PREDICATE and 0 <= (head := tree.head(main)) < main:
        main = head
    ending = tree.text(range(main, len(words)))
    frames = []
    for at in predicates:
        if at < main and (stem := _past_stem(words[at])) and tree.is_beside(at, main):
            frames.append(
                tree.frame(at, stem + ("다." if re.search(r"[다요]\W*$", ending) else "음."))
            )
    return [frame for frame in (*frames, tree.frame(main, ending)) if frame.arguments]


class _Tree:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._children = defaultdict(list)
        for at in range(len(words)):
            self._children[self.head(at)].append(at)
        # Leaving anything out of a denial would widen it.
        self._is_denial = any(is_negation(m) for word in words for m in word.morphemes)

    def head(self, at: int) -> int:
        head = self._words[at].head
        return -1 if head is None else head

    def is_beside(self, at: int, main: int) -> bool:
        """Not inside a quotation or a relative clause."""
        return self.head(at) in (-1, main) and self._words[at].relation in ("root", "conj", "advcl")

    def frame(self, at: int, predicate: str) -> Frame:
        arguments = list(self._arguments(at))
        if all(argument.role != "subject" for argument in arguments):
            beside = (other for other in range(at) if self.is_beside(other, at))
            earlier = [one for one in beside if self.head(one) != at or self._is_sequel(one, at)]
            subjects = [
                a for other in earlier for a in self._arguments(other) if a.role == "subject"
            ]
            arguments[:0] = subjects[:1]
        return Frame(predicate, _lemma(self._words[at]), tuple(arguments))

    def text(self, kept: Sequence[int]) -> str:
        words = self._words
        parts = (" " * (words[at].start > words[at - 1].end) + words[at].text for at in kept)
        return "".join(parts).strip()

    def _arguments(self, at: int) -> Iterator[Argument]:
        for child in self._children[at]:
            word = self._words[child]
            if child > at or word.relation in _ASIDES or self._is_sequel(child, at):
                continue
            kept = sorted(place for place in self._kept(child) if place < at)
            text, last = self.text(kept).strip(", "), self._words[kept[-1]]
            particle = "".join(m.form for m in last.morphemes if m.category == "particle")
            role = _ROLES.get(particle, "other") if text.endswith(particle) else "other"
            if role != "other":
                yield Argument(role, text.removesuffix(particle), particle, _lemma(word))
                continue
            is_setting = particle == "에서" or (particle == "에" and last.text[0].isdigit())
            role = "setting" if is_setting and not self._is_denial else "other"
            yield Argument(role, text, "", _lemma(word))

    def _is_sequel(self, at: int, main: int) -> bool:
        """A clause that the main one merely follows on, and is true without."""
        word = self._words[at]
        return _is_predicate(word) and bool(_SEQUENCE.search(word.text)) and at < main - 1

    def _kept(self, top: int) -> list[int]:
        """A subtree, without the clauses that only describe something already named or counted."""
        kept = [top]
        for at in kept:
            nouns = [at, *(c for c in self._children[at] if not _is_predicate(self._words[c]))]
            morphemes = [morpheme for noun in nouns for morpheme in self._words[noun].morphemes]
            is_specific = any(morpheme.category in ("name", "number") for morpheme in morphemes)
            may_drop = is_specific and not self._is_denial and not _is_predicate(self._words[at])
            kept += [
                c for c in self._children[at] if not (may_drop and self._words[c].relation == "acl")
            ]
        return kept


def _past_stem(word: Word) -> str:
    """교전했 of 교전했고, or nothing."""
    match = _COORDINATED.fullmatch(word.text)
    is_past = match and final_of(match[1]) == "ㅆ"
    return match[1] if match and is_past else ""


def _is_predicate(word: Word) -> bool:
    return any(morpheme.category == "ending" for morpheme in word.morphemes)


def _lemma(word: Word) -> str:
    skipped = ("particle", "ending", "symbol")
    return "".join(m.form for m in word.morphemes if m.category not in skipped)
