"""Varies a clause by rule: in another order, with its roles swapped, or with a word changed.

These rules know no meanings, so what they give is only a guess until a model has agreed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise, takewhile
from typing import Protocol

from sitrep.text.analyser import Analyser, Morpheme, Word
from sitrep.text.particles import agreeing, with_article

Span = tuple[int, int]

_CLAUSES_KEPT = 256
_SUBJECTS, _OBJECTS = ("이", "가", "은", "는"), ("을", "를", "에게")
_MOVABLE = (*_SUBJECTS, *_OBJECTS, "에", "에서", "로", "으로", "부터", "까지")
_NOMINAL = {"noun", "name", "pronoun", "number", "foreign", "affix"}

_PREPOSITION = "(?:in|on|at|during|after|before|since|until)"
_FRONTED = re.compile(rf"(?i)({_PREPOSITION} [^,]{{3,40}}), ([^\d,][^,]*)\.")
_CLOSING = re.compile(rf"([^,]*) ({_PREPOSITION} (?:the )?[A-Z\d][\w ]{{2,30}})\.")
_JOINED = re.compile(r"[:;]| (?:and|but|when|where|while|which|who|that|from|because) ")
_NAME = re.compile(r"\b(?!(?:The|An?|In|On|At|It|He|She|They|His|Her)\b)[A-Z]\w+(?: [A-Z]\w+)*")
_NOUN = re.compile(r"(?<=\bthe )[a-z]{3,}(?= (?:of|in|to|and|was|is)\b|[.,])")
_VERB = re.compile(r"(?<!\bthe)(?<!\ba)(?<= )[a-z]{3,}ed\b")


class Rewording(Protocol):
    def reordered(self, clause: str) -> list[str]:
        """Wordings that should say the same."""

    def roles(self, clause: str) -> list[tuple[Span, Span]]:
        """Pairs of places whose holders could be exchanged."""

    def nouns(self, clause: str) -> list[Span]: ...

    def verbs(self, clause: str) -> list[Span]: ...

    def replaced(self, clause: str, span: Span, text: str) -> str: ...


@dataclass(frozen=True)
class _Phrase:
    """A noun with what qualifies it runs from `start` to `joint`, and its particle to `end`."""

    start: int
    joint: int
    end: int
    particle: str


class KoreanRewording:
    def __init__(self, analyser: Analyser) -> None:
        self._words = lru_cache(_CLAUSES_KEPT)(lambda clause: analyser.analyse([clause])[0])

    def reordered(self, clause: str) -> list[str]:
        """Particles carry the roles, so neighbouring phrases can change places."""
        return [
            clause[: a.start]
            + f"{clause[b.start : b.end]} {clause[a.start : a.end]}"
            + clause[b.end :]
            for a, b in pairwise(self._phrases(clause))
            if clause[a.end : b.start].isspace()
            and a.particle != "부터"
            and b.particle not in _SUBJECTS
        ]

    def roles(self, clause: str) -> list[tuple[Span, Span]]:
        return [
            ((a.start, a.joint), (b.start, b.joint))
            for a, b in combinations(self._phrases(clause), 2)
            if all(a.particle in role or b.particle in role for role in (_SUBJECTS, _OBJECTS))
        ]

    def nouns(self, clause: str) -> list[Span]:
        return self._stems(clause, lambda after: after.category == "particle")

    def verbs(self, clause: str) -> list[Span]:
        """The 발견 of 발견했다, which another can replace without conjugation."""
        return self._stems(clause, lambda after: after.form == "하")

    def replaced(self, clause: str, span: Span, text: str) -> str:
        return clause[: span[0]] + text + agreeing(text, clause[span[1] :])

    def _stems(self, clause: str, fits: Callable[[Morpheme], bool]) -> list[Span]:
        return [
            (word.start, parts[1].start)
            for word in self._words(clause)
            if len(parts := word.morphemes) > 1
            and parts[0].category == "noun"
            and parts[1].start - word.start > 1
            and fits(parts[1])
        ]

    def _phrases(self, clause: str) -> list[_Phrase]:
        """Those of the last verb. What stands before another verb may belong to that one, and so
        may the phrase right after it."""
        *words, _ = self._words(clause)
        inner = [at for at, word in enumerate(words) if _has_verb(word)]
        found, start = [], -1 if inner else 0
        for word in words[inner[-1] + 1 :] if inner else words:
            joint = _joint(word)
            if (particle := clause[joint : word.end]) in ("", "의", "과", "와"):
                continue
            is_phrase = particle in _MOVABLE and joint > word.start
            if is_phrase and start >= 0:
                found.append(_Phrase(start, joint, word.end, particle))
            start = word.end + 1 if is_phrase else -1
        return found


def _has_verb(word: Word) -> bool:
    return any(part.category in ("verb", "adjective", "ending") for part in word.morphemes)


def _joint(word: Word) -> int:
    """Where its noun ends."""
    nominal = list(takewhile(lambda part: part.category in _NOMINAL, word.morphemes))
    return word.morphemes[len(nominal)].start if word.morphemes[len(nominal) :] else word.end


class EnglishRewording:
    def reordered(self, clause: str) -> list[str]:
        """A time or a place goes from the front to the end, or back, where there is one verb."""
        if _JOINED.search(clause):
            return []
        if match := _FRONTED.fullmatch(clause):
            return [f"{_cased(match[2], str.upper)} {_cased(match[1], str.lower)}."]
        if match := _CLOSING.fullmatch(clause):
            rest = match[1] if _NAME.match(clause) else _cased(match[1], str.lower)
            return [f"{_cased(match[2], str.upper)}, {rest}."]
        return []

    def roles(self, clause: str) -> list[tuple[Span, Span]]:
        """Names in a list have one role."""
        return [
            (a.span(), b.span())
            for a, b in pairwise(_NAME.finditer(clause))
            if re.search(r"ed\b", clause[a.end() : b.start()])
        ]

    def nouns(self, clause: str) -> list[Span]:
        return [match.span() for match in _NOUN.finditer(clause)]

    def verbs(self, clause: str) -> list[Span]:
        return [match.span() for match in _VERB.finditer(clause)]

    def replaced(self, clause: str, span: Span, text: str) -> str:
        return with_article(clause[: span[0]], text) + text + clause[span[1] :]


def _cased(text: str, change: Callable[[str], str]) -> str:
    return change(text[:1]) + text[1:]
