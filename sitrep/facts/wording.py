"""A text's words, without their endings."""

import re
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple

from Stemmer import Stemmer

from sitrep.facts.language import is_hangul, merged, pattern, source

WORD = re.compile(r"[가-힣]+|\d*[^\W\d_가-힣][^\W_가-힣]*(?:-[^\W\d_가-힣]+)*")

_STEMMER, _STEMMING = Stemmer("english", 0), Lock()


class Word(NamedTuple):
    start: int
    end: int
    stem: str


@lru_cache(maxsize=1 << 17)
def english_stem(word: str) -> str:
    """Of a word in lower case."""
    with _STEMMING:  # the stemmer is not safe in threads
        return _STEMMER.stemWord(word)


def stop_words(use: str) -> frozenset[str]:
    return frozenset(merged("stop_words")[use].split())


@cache
def _korean_ending() -> re.Pattern[str]:
    return re.compile("|".join(source("words", key) for key in ("verb", "modifier", "particle")))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A Korean word keeps two syllables, so that 속도 does not lose a particle that it lacks."""
    if not is_hangul(word[0]):
        return english_stem(word.lower())
    if none := pattern("none", "cues").match(word):
        return none[0][0]
    ending = _korean_ending().search(word, 2)
    return word[: ending.start()] if ending else word


@lru_cache(maxsize=1 << 16)
def is_stop_word(word: str) -> bool:
    return bool(pattern("stop").fullmatch(word))


def is_bare_noun(word: str) -> bool:
    """Whether a Korean word has no ending, so that it describes the word after it."""
    has_ending = stem(word) != word or (len(word) > 1 and pattern("inflection").search(word))
    return not (has_ending or is_stop_word(word))


def words_in(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """Those that carry meaning."""
    found = WORD.finditer(text, start, len(text) if end is None else end)
    return [Word(*word.span(), stem(word[0])) for word in found if not is_stop_word(word[0])]
