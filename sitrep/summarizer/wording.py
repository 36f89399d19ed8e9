"""What the methods know of a sentence's words, in Korean, English or both."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from sys import intern
from unicodedata import normalize

from sitrep.facts.tokens import COMPASS, ENGLISH_WORD, NEGATIONS
from sitrep.facts.wording import english_stem, stop_words
from sitrep.interface.progress import in_chunks
from sitrep.text.analyser import KiwiAnalyser, Morpheme, Word

STOP_WORDS = stop_words("summary")
NEGATED = "¬"
PREDICATE = "-"  # ends the term of a Korean verb or adjective

_HANGUL = re.compile("[가-힣]")
_ARTICLES = frozenset(("a", "an", "the"))
_BEFORE_PLACE = frozenset(("in", "at", "near", "to", "from", "toward", "towards", "into"))
_LIGHT_VERBS = frozenset(("하", "되", "있", "없", "같", "대하", "위하", "통하", "의하", "따르"))
_ROLES = {"은": "가", "는": "가", "ㄴ": "가", "이": "가", "께서": "가", "을": "를", "으로": "로"}
_PLACE_ROLES = frozenset(("에", "에서", "로", "까지", "부터"))
_PLAIN_ENDINGS = frozenset(
    ("다", "ᆫ다", "는다", "습니다", "ᆸ니다", "음", "ᆷ", "어요", "었", "았", "였", "시", "으시")
)


@dataclass(frozen=True, slots=True)
class Wording:
    """`tokens` are all the stems and morphemes, and `terms` those with content.

    `facts` are the numbers, names, places and negation. Sentences with one `gist` say the same:
    they differ at most in spacing, case, punctuation, articles, Korean past tense and politeness,
    or the order of a Korean clause's phrases.
    """

    tokens: tuple[str, ...]
    terms: tuple[str, ...]
    facts: frozenset[str]
    gist: str
    names: int


def is_korean(text: str) -> bool:
    return bool(_HANGUL.search(text))


def analyse(texts: Sequence[str]) -> list[Wording]:
    """Only text with Hangul in it needs Kiwi, which is slow to start."""
    composed = [normalize("NFC", text) for text in texts]
    known: dict[str, Wording] = {}
    for chunk in in_chunks(list(dict.fromkeys(composed)), "Reading sentences"):
        if korean := list(filter(is_korean, chunk)):
            known.update(zip(korean, map(_korean, KiwiAnalyser().analyse(korean)), strict=True))
        known.update((text, _english(text)) for text in chunk if text not in known)
    return [known[text] for text in composed]


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    lower = word.lower()
    return intern(lower if lower in STOP_WORDS else english_stem(lower))


def english_words(text: str) -> list[str]:
    return ENGLISH_WORD.findall(text.replace("’", "'").replace("n't", " not"))


def _english(text: str) -> Wording:
    words = english_words(text)
    terms, facts, names, in_place = [], [], 0, False
    for position, word in enumerate(words):
        lower = word.lower()
        if lower in NEGATIONS:
            facts.append(NEGATED)
        if lower.partition("'")[0] in STOP_WORDS or not word[-1].isalnum():
            in_place = lower in _BEFORE_PLACE or (in_place and lower in _ARTICLES)
            continue
        terms.append(stem(lower))
        if in_place or word != lower or word[-1].isdigit() or COMPASS.match(lower):
            facts.append(terms[-1])
        names += position > 0 and word != lower
    gist = " ".join(word for word in words if word not in ("a", "an", "the", "The", "An")).lower()
    return Wording(tuple(map(stem, words)), tuple(terms), frozenset(facts), gist, names)


def _korean(words: Sequence[Word]) -> Wording:
    morphemes = [morpheme for word in words for morpheme in word.morphemes]
    phrases = list(_phrases(morphemes))
    facts = {NEGATED for morpheme in morphemes if is_negation(morpheme)}
    for _, phrase, role in phrases:
        is_specific = any(
            m.category in ("name", "number", "foreign") or m.tag == "MM" for m in phrase
        )
        if is_specific or role in _PLACE_ROLES:
            facts.add(_spelled(phrase))
    return Wording(
        tuple(_token(m) for m in morphemes if m.category != "symbol"),
        tuple(term for word in words for term in _terms(word)),
        frozenset(facts),
        "|".join(sorted(f"{clause} {_spelled(phrase)} {role}" for clause, phrase, role in phrases)),
        sum(morpheme.category == "name" for morpheme in morphemes),
    )


def is_negation(morpheme: Morpheme) -> bool:
    """The noun 안 is an inside, and the noun 말 is speech."""
    return morpheme.form in NEGATIONS and morpheme.category not in ("noun", "name")


def _token(morpheme: Morpheme) -> str:
    return stem(morpheme.form) if morpheme.tag == "SL" else intern(morpheme.form)


def _terms(word: Word) -> Iterator[str]:
    """A number keeps its counter, so that 1대대 and 1대 share nothing."""
    padded = (None, *word.morphemes, None)
    for (before, morpheme), after in zip(pairwise(padded), padded[2:], strict=False):
        assert morpheme is not None
        if morpheme.category == "number":
            yield morpheme.form + (after.form if after and _counts(after) else "")
        elif before and before.category == "number" and _counts(morpheme):
            continue
        elif morpheme.category in ("noun", "name", "foreign"):
            if morpheme.tag != "NNB" and morpheme.form.lower() not in STOP_WORDS:
                yield _token(morpheme)
        elif morpheme.tag[:2] in ("VV", "VA") and morpheme.form not in _LIGHT_VERBS:
            yield intern(morpheme.form + PREDICATE)


def _counts(morpheme: Morpheme) -> bool:
    return morpheme.category in ("noun", "name", "foreign")


def _phrases(morphemes: Iterable[Morpheme]) -> Iterator[tuple[int, list[Morpheme], str]]:
    """Each phrase with the number of its clause, and the particle or ending that gives its role."""
    phrase: list[Morpheme] = []
    clause = 0
    for morpheme in morphemes:
        form = morpheme.form
        if morpheme.category == "ending":
            role = "" if form in _PLAIN_ENDINGS else form
            if phrase or role:
                yield clause, phrase, role
                phrase, clause = [], clause + 1
        elif morpheme.category == "particle" and morpheme.tag not in ("JKG", "JC"):
            if phrase or form not in _ROLES:
                yield clause, phrase, _ROLES.get(form, form)
                phrase = []
        elif morpheme.tag[:2] not in ("SF", "SP", "SS", "SE") or form in "?<>":
            phrase.append(morpheme)
    if phrase:
        yield clause, phrase, ""


def _spelled(phrase: Iterable[Morpheme]) -> str:
    """Without spaces, which Korean writers put where they like, except after a number."""
    return "".join(m.form.lower() + " " * (m.category == "number") for m in phrase)
