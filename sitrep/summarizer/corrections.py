"""Puts each correction in a log in the place of the entry that it corrects."""

from collections import Counter, defaultdict, deque
from dataclasses import replace
from itertools import pairwise
from math import log
from unicodedata import normalize

from sitrep.summarizer.amending import amended, subject_terms
from sitrep.summarizer.corpus import Passage, SentencePool
from sitrep.summarizer.logs import cue, mark, stamp, times, told
from sitrep.summarizer.wording import analyse

_LEAST_SHARED = 0.4  # of a correction's terms by weight, for an entry to be the one that it means
_LOOKED_BACK = 200  # entries for each term


def corrected(corpus: SentencePool) -> SentencePool:
    """A corrected count is written into its entry, and an entry that is withdrawn goes.

    Any other correction is joined to its entry, so that neither is quoted without the other. One
    whose entry is not found stays as it is.
    """
    texts = [normalize("NFC", one.text) for one in corpus.passages]
    corrections = {row for row, text in enumerate(texts) if _is_correction(text)}
    if not corrections:
        return corpus
    passages = dict(enumerate(corpus.passages))
    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_LOOKED_BACK))
    for row in _oldest_first(texts):
        target = _target(texts, row, holders, passages) if row in corrections else None
        if target is None:
            target = row
        elif (text := _as_corrected(passages[target], texts[row])) is None:
            passages[row], target = replace(passages[row], corrects=passages.pop(target).index), row
        else:
            by = passages.pop(row).index
            passages[target] = replace(
                passages[target], text=text, start=None, end=None, corrected_by=by
            )
        for term in {*corpus.wordings[row].terms, *_stamps(texts[row])}:
            if target == row or target not in holders[term]:
                holders[term].append(target)
    written = [row for row, one in passages.items() if one.start is None]
    new = dict(zip(written, analyse([passages[row].text for row in written]), strict=True))
    wordings = [new.get(row) or corpus.wordings[row] for row in passages]
    return SentencePool(list(passages.values()), wordings, corpus.too_long)


def _is_correction(text: str) -> bool:
    return any(cue("corrections", key).search(text) for key in ("amends", "retracts"))


def _oldest_first(texts: list[str]) -> range:
    clock = [found.number or 0 for text in texts[:500] if (found := stamp(text))]
    rises = sum((later > first) - (later < first) for first, later in pairwise(clock))
    return range(len(texts))[:: -1 if rises < -1 else 1]


def _stamps(text: str) -> list[str]:
    return [f"@{found.number}"] if (found := stamp(text)) else []


def _cited(text: str) -> list[str]:
    """The times that it gives after its own."""
    return [f"@{one.number}" for one in times(text)][bool(stamp(text)) :]


def _target(
    texts: list[str], row: int, holders: dict[str, deque[int]], standing: dict[int, Passage]
) -> int | None:
    """The entry that has most of what the correction names, rare terms and its time above all."""
    named = _cited(texts[row])
    weights = {
        term: (1 + (term in named)) * log(2 + _LOOKED_BACK / len(holders[term]))
        for term in (*subject_terms(texts[row]), *named)
        if holders.get(term)
    }
    shared = Counter[int]()
    for term, weight in weights.items():
        shared.update({other: round(100 * weight) for other in holders[term] if other in standing})
    if not shared:
        return None
    best = max(shared, key=lambda other: (shared[other], -abs(other - row)))
    terms = [term for term in weights if best in holders[term]]
    is_named = len(terms) > 1 or terms[0] in named or abs(best - row) == 1
    return (
        best if is_named and shared[best] >= 100 * _LEAST_SHARED * sum(weights.values()) else None
    )


def _as_corrected(entry: Passage, correction: str) -> str | None:
    """None if the correction withdraws the whole entry."""
    text = normalize("NFC", entry.text)
    if not cue("corrections", "doubts").search(correction):
        if written := amended(text, correction):
            return written if entry.corrected_by is not None else mark("corrected", written)
        if not cue("corrections", "amends").search(correction) and _covers(correction, text):
            return None
    return f"{text} {correction}"


def _covers(correction: str, entry: str) -> bool:
    """Whether it names so much of the entry that no other news can be lost with it."""
    own, named = subject_terms(entry), subject_terms(correction)
    is_cited = not set(_stamps(entry)).isdisjoint(_cited(correction))
    has_no_count = not any(term[0].isdigit() for term in named)
    is_whole = (is_cited and has_no_count) or 2 * len(own & named) > len(own)
    return is_whole and (
        (is_cited and not named) or told(entry).keys() - {"change"} <= told(correction).keys()
    )
