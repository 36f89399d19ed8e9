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
_MOST_JOINED = 3  # corrections to one entry. Any more stand by themselves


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
    joined = Counter[int]()
    for row in _oldest_first(texts):
        meant = _meant(texts, row, holders, passages) if row in corrections else []
        target = meant[0] if meant and joined[meant[0]] < _MOST_JOINED else row
        if target != row:
            entry, correction = passages[target], texts[row]
            is_sure = not (
                meant[1:] or joined[target] or cue("corrections", "doubts").search(correction)
            )
            text = _amended(entry, correction) if is_sure else None
            if is_sure and not text and _withdraws(correction, normalize("NFC", entry.text)):
                passages[row] = replace(passages[row], corrects=passages.pop(target).index)
                target = row
            else:
                joined[target] += not text
                text, by = text or f"{entry.text} {correction}", passages.pop(row).index
                passages[target] = replace(entry, text=text, start=None, end=None, corrected_by=by)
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


def _meant(
    texts: list[str], row: int, holders: dict[str, deque[int]], standing: dict[int, Passage]
) -> list[int]:
    """The entries that have most of what the correction names, the nearest first."""
    named = _cited(texts[row])
    weights = {
        term: (1 + (term in named)) * log(2 + _LOOKED_BACK / len(holders[term]))
        for term in (*subject_terms(texts[row]), *named)
        if holders.get(term)
    }
    shared = Counter[int]()
    for term, weight in weights.items():
        shared.update({other: round(100 * weight) for other in holders[term] if other in standing})
    most = max(shared.values(), default=0)
    if not most or most < 100 * _LEAST_SHARED * sum(weights.values()):
        return []
    best = sorted((one for one in shared if shared[one] == most), key=lambda one: abs(one - row))
    terms = [term for term in weights if best[0] in holders[term]]
    return best if len(terms) > 1 or terms[0] in named or abs(best[0] - row) == 1 else []


def _amended(entry: Passage, correction: str) -> str | None:
    written = amended(normalize("NFC", entry.text), correction)
    return mark("corrected", written) if written and entry.corrected_by is None else written


def _withdraws(correction: str, entry: str) -> bool:
    """It names nothing else, and so much of the entry that no other news can be lost with it."""
    own, named = subject_terms(entry), subject_terms(correction)
    if cue("corrections", "amends").search(correction) or not named <= own:
        return False
    is_cited = not set(_stamps(entry)).isdisjoint(_cited(correction))
    has_no_count = not any(term[0].isdigit() for term in named)
    is_whole = (is_cited and has_no_count) or 2 * len(named) > len(own)
    return is_whole and (
        (is_cited and not named) or told(entry).keys() - {"change"} <= told(correction).keys()
    )
