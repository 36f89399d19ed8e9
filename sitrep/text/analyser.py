"""The one analyser interface: Kiwi gives morphemes, and a trained parser adds dependencies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, Protocol

from sitrep.text.tokenizers import kiwi

Category = Literal[
    "noun", "name", "pronoun", "number", "verb", "adjective", "copula", "modifier",
    "particle", "ending", "affix", "foreign", "symbol", "other",
]  # fmt: skip

_SEJONG: tuple[tuple[str, Category], ...] = (
    ("NNP", "name"), ("NP", "pronoun"), ("NR", "number"), ("SN", "number"), ("W_SERIAL", "number"),
    ("N", "noun"), ("XR", "noun"), ("VC", "copula"), ("VA", "adjective"), ("V", "verb"),
    ("M", "modifier"), ("J", "particle"), ("E", "ending"), ("X", "affix"), ("SL", "foreign"),
    ("SH", "foreign"), ("W", "foreign"), ("S", "symbol"),
)  # fmt: skip


@dataclass(frozen=True)
class Morpheme:
    """`form` is restored (흘리, 었), so it need not be `text[start:end]`, and spans may overlap.

    `tag` is of the analyser's own tag set; `category` means the same in every one.
    """

    form: str
    tag: str
    category: Category
    start: int
    end: int


@dataclass(frozen=True)
class Word:
    """`head` is the index of the head word, or -1 for the root, or None with no parser."""

    text: str
    start: int
    end: int
    morphemes: tuple[Morpheme, ...]
    head: int | None = None
    relation: str | None = None


class Analyser(Protocol):
    @property
    def has_syntax(self) -> bool: ...

    def analyse(self, sentences: Sequence[str]) -> list[list[Word]]:
        """Words are in order, and cover all but the white space."""


class KiwiAnalyser:
    """A word is what stands between spaces."""

    has_syntax = False

    def analyse(self, sentences: Sequence[str]) -> list[list[Word]]:
        # Kiwi takes no lone surrogate or NUL; one character stands in for each, so offsets hold.
        safe = [re.sub("[\0\ud800-\udfff]", "?", sentence) for sentence in sentences]
        return list(map(_words, sentences, kiwi().tokenize(safe)))


@lru_cache(maxsize=1 << 10)
def sejong_category(tag: str) -> Category:
    return next((category for prefix, category in _SEJONG if tag.startswith(prefix)), "other")


def _words(sentence: str, tokens: Sequence[Any]) -> list[Word]:
    spans = [match.span() for match in re.finditer(r"\S+", sentence)]
    inside: list[list[Morpheme]] = [[] for _ in spans]
    at = 0
    for token in tokens if spans else ():
        while at + 1 < len(spans) and token.start >= spans[at + 1][0]:
            at += 1
        category = sejong_category(token.tag)
        inside[at].append(Morpheme(token.form, token.tag, category, token.start, token.end))
    return [
        Word(sentence[start:end], start, end, tuple(morphemes))
        for (start, end), morphemes in zip(spans, inside, strict=True)
    ]
