"""Joins phrases into lists, for the methods that write sentences."""

from collections.abc import Iterable, Sequence

from sitrep.summarizer.sentiment import word_polarity
from sitrep.text.particles import agree

COPULAS = frozenset(("is", "are", "was", "were"))


def english_list(phrases: Sequence[str]) -> str:
    """With `but` between praise and complaint."""
    if len(phrases) < 2:
        return "".join(phrases)
    first, last = _polarity(phrases[0]), _polarity(phrases[-1])
    return f"{', '.join(phrases[:-1])} {'but' if first * last < 0 else 'and'} {phrases[-1]}"


def korean_list(phrases: Iterable[str], particle: str, most: int = 3) -> str:
    """Distinct phrases and their particle, such as 은/는 or 에서. A long list ends in 등."""
    distinct = list(dict.fromkeys(filter(None, phrases)))
    if not distinct:
        return ""
    if any("," in phrase for phrase in distinct):  # such as coordinates, which would run together
        most = 1
    if len(distinct) == 2 <= most:
        text = f"{distinct[0]}{agree(distinct[0], '과/와')} {distinct[1]}"
    else:
        text = ", ".join(distinct[:most]) + " 등" * (len(distinct) > most)
    return text + (agree(text, particle) if "/" in particle else particle)


def _polarity(phrase: str) -> int:
    words = phrase.split()
    return sum(map(word_polarity, words)) * (-1 if "not" in words else 1)
