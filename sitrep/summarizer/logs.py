"""Tells a log from other text, and reads what an entry of one tells."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from unicodedata import normalize

from sitrep.facts.scanner import Mention, as_clock, scan
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.wording import is_korean
from sitrep.text.word_lists import words

_STAMP_WITHIN = 24  # characters from an entry's start
_SAMPLE = 300
_TIMED, _TERSE = 1 / 3, 1 / 2  # shares of the sentences
_STAFF_STYLE = re.compile(r"[함음임됨]\W*$")
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_log(corpus: SentencePool) -> bool:
    """Its sentences open with times, or are in staff style."""
    sample = corpus.passages[:: 1 + len(corpus) // _SAMPLE]
    texts = [normalize("NFC", one.text) for one in sample if not one.is_heading]
    timed = sum(stamp(text) is not None for text in texts)
    terse = sum(bool(_STAFF_STYLE.search(text)) for text in texts)
    return bool(texts) and (timed >= _TIMED * len(texts) or terse >= _TERSE * len(texts))


@lru_cache(maxsize=1 << 12)
def stamp(text: str) -> Mention | None:
    """The time that an entry opens with."""
    found = times(text[: 2 * _STAMP_WITHIN]) if re.search(r"\d", text[:_STAMP_WITHIN]) else ()
    return next((one for one in found if one.start < _STAMP_WITHIN), None)


def times(text: str) -> Iterator[Mention]:
    for one in scan(text):
        if one.kind in ("time", "date") and one.number is not None:
            yield one
        # "In 2015" is no time, but "2015 Convoy left" may be.
        elif (clock := as_clock(one, text)) and not (
            _YEAR.match(text, one.start) and re.search("[A-Za-z]", text[: one.start])
        ):
            yield clock


def without_stamp(text: str) -> str:
    found = stamp(text)
    return text[: found.lead] + text[found.reach :] if found else text


def told(text: str) -> dict[str, int]:
    """The kinds of event that it says have happened, with their weights."""
    lower = text.lower()
    return {
        name: weight
        for name, weight, pattern in _kinds()
        if any(map(_is_real, pattern.finditer(lower)))
    }


def gravity(text: str) -> float:
    """1 for an entry that tells of no known kind of event. Below 1, it is routine."""
    text = normalize("NFC", text)
    total = sum(told(text).values())
    return 1 + total if total or not cue("context", "routine").search(text) else 0.2


def mark(name: str, text: str, others: int = 0) -> str:
    """The text with a remark of ours after it, in its own language."""
    remark = words("events")["marks"]["ko" if is_korean(text) else "en"][name]
    return f"{text} {remark.format(others=others)}"


@cache
def cue(table: str, key: str, suffix: str = "") -> re.Pattern[str]:
    return re.compile(_any(words("events")[table][key]) + suffix, re.IGNORECASE)


def _any(listed: str) -> str:
    """An English word is whole, where a Korean one may be part of a longer word."""
    whole = (rf"\b{one}\b" if re.match("[a-z]", one) else one for one in listed.split())
    return f"(?:{'|'.join(whole)})"


@cache
def _kinds() -> list[tuple[str, int, re.Pattern[str]]]:
    kinds = words("events")["kinds"]
    return [(one["name"], one["weight"], re.compile(_any(one["words"]))) for one in kinds]


def _is_real(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    return not (
        cue("context", "unreal_after").match(text, end, end + 40)
        or cue("context", "unreal_before", "$").search(text, max(0, start - 40), start)
    )
