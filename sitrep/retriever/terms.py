"""The terms that BM25 counts. They come from rules, so no model or dictionary changes them."""

import re
from functools import lru_cache
from itertools import pairwise
from threading import Lock
from unicodedata import normalize

from Stemmer import Stemmer

from sitrep.facts.tokens import TERM_RUN, THOUSANDS_MARK

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be been but by did do does for from had has have how if in into is it "
        "its of on or s such that the their then there these they this to was were what when "
        "where which who will with",
    )
)
_STEMMER, _STEMMING = Stemmer("english"), Lock()


def terms(text: str) -> list[str]:
    """Korean gives pairs of syllables, which see past particles and spacing; English gives stems.

    A number also pairs with what touches it, so `3대대` and `K-21` are more than their parts.
    """
    text = THOUSANDS_MARK.sub("", normalize("NFKC", text).casefold())
    found: list[str] = []
    last, end, was_number = "", -2, False
    for match in TERM_RUN.finditer(text):
        syllables, number, letters = match.groups()
        if (number or was_number) and text[end : match.start()] in ("", "-") and last:
            found.append(last + (syllables[0] if syllables else match[0]))
        if syllables:
            # The first syllable alone finds a noun as short as 적 in 적이 and 적을.
            found += [syllables[0], *map("".join, pairwise(syllables))]
        elif number:
            found.append(number)
        elif letters not in _STOP_WORDS:
            found.append(_stem(letters))
        last, end, was_number = syllables[-1] if syllables else match[0], match.end(), bool(number)
    return found


@lru_cache(1 << 16)
def _stem(word: str) -> str:
    with _STEMMING:
        return _STEMMER.stemWord(word)
