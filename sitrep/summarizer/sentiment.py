"""A sentence's polarity, from words of praise and complaint, and from negation."""

from sitrep.facts.tokens import NEGATIONS
from sitrep.summarizer.wording import Wording, stem
from sitrep.text.word_lists import words

_POLARITY = {
    stem(word): sign
    for sign, key in ((1, "good"), (-1, "bad"))
    for word in words("opinions")[key].split()
}
_BEFORE, _AFTER = 3, 4  # tokens: English negates before the word, and Korean mostly after it
_KOREAN_BEFORE = ("안", "못")
_CLAUSE_ENDS = ("고", "며", "으며", "지만", "으나", "는데", "은데", "어서", "but", "and")


def polarity(wording: Wording) -> int:
    """Above 0 for praise, below 0 for complaint."""
    tokens = wording.tokens
    return sum(
        -_POLARITY[token] if _is_negated(tokens, at) else _POLARITY[token]
        for at, token in enumerate(tokens)
        if token in _POLARITY
    )


def word_polarity(word: str) -> int:
    return _POLARITY.get(stem(word), 0)


def _is_negated(tokens: tuple[str, ...], at: int) -> bool:
    if tokens[at].isascii():
        near = tokens[max(0, at - _BEFORE) : at][::-1]
    elif at and tokens[at - 1] in _KOREAN_BEFORE:
        return True
    else:
        near = tuple(t for t in tokens[at + 1 : at + 1 + _AFTER] if t not in _KOREAN_BEFORE)
    deciding = next((token for token in near if token in NEGATIONS or token in _CLAUSE_ENDS), "")
    return deciding in NEGATIONS
