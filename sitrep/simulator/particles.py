"""Attach the Korean particle that agrees with how a word's end is read aloud.

This repeats the writer's work on purpose: sharing code would hide a mistake made by both.
"""

import re

# The last syllable of each reading. A closing 0 is 영, 십, 백, 천 or 만, which all agree alike.
_READINGS = dict(
    zip(
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "영일이삼사오육칠팔구이비씨디이프지치이이이엘엠엔오피큐알스티유이유스이트",
        strict=True,
    )
)
_METRES = re.compile(r"\dk?m$")
_NO_FINAL, _RIEUL = 0, 8


def _final_consonant(word: str) -> int:
    syllable = "터" if _METRES.search(word) else _READINGS.get(word[-1].upper(), word[-1])
    return (ord(syllable) - ord("가")) % 28


def _attach(word: str, after_consonant: str, after_vowel: str) -> str:
    return word + (after_vowel if _final_consonant(word) == _NO_FINAL else after_consonant)


def eun(word: str) -> str:
    """The word with 은 or 는."""
    return _attach(word, "은", "는")


def iga(word: str) -> str:
    """The word with 이 or 가."""
    return _attach(word, "이", "가")


def eul(word: str) -> str:
    """The word with 을 or 를."""
    return _attach(word, "을", "를")


def gwa(word: str) -> str:
    """The word with 과 or 와."""
    return _attach(word, "과", "와")


def euro(word: str) -> str:
    """The word with 으로 or 로."""
    return word + ("로" if _final_consonant(word) in (_NO_FINAL, _RIEUL) else "으로")
