"""The terms that BM25 counts. They come from rules, so no model or dictionary changes them."""

from itertools import pairwise
from unicodedata import normalize

from sitrep.facts.tokens import TERM_RUN, THOUSANDS_MARK
from sitrep.facts.wording import english_stem, stop_words

_STOP_WORDS = stop_words("search")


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
            found.append(english_stem(letters))
        last, end, was_number = syllables[-1] if syllables else match[0], match.end(), bool(number)
    return found
