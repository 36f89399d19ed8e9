"""Negation in Korean and English prose."""

import re

from sitrep.facts.language import LANGUAGES, language, pattern

_WORD = re.compile(r"\w+")


def is_negated(text: str) -> bool:
    """A word that only looks like a negation, as in "No. 5" or 연못, is none."""
    lookalike = pattern("negation", "lookalikes")
    found = pattern("anywhere", "negation").finditer(text)
    return any(not lookalike.match(text, match.start()) for match in found)


def differ_in_negation(first: str, second: str) -> bool:
    """Whether one has more negations, or a word of the other behind a prefix such as 미 or "un".

    Lookalikes count here, since to miss a negation costs more than to refuse an edit.
    """
    negation = pattern("anywhere", "negation")
    if len(negation.findall(first)) != len(negation.findall(second)):
        return True
    old, new = set(_WORD.findall(first.lower())), set(_WORD.findall(second.lower()))
    prefixes = [prefix for code in LANGUAGES for prefix in language(code)["negation"]["prefixes"]]
    return any(
        longer.startswith(prefix + shorter[:2]) and longer.startswith(prefix + shorter[:-1])
        for one, other in ((old - new, new - old), (new - old, old - new))
        for longer in one
        for shorter in other
        if len(shorter) > 1
        for prefix in prefixes
    )
