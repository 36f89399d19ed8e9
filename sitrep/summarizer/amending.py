"""Writes a corrected count into the sentence that had it wrong, where there is no doubt of how."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitrep.facts.scanner import Mention, as_clock, scan
from sitrep.summarizer.logs import cue, stamp, times
from sitrep.summarizer.wording import analyse, is_korean
from sitrep.text.particles import agree, leading_particle
from sitrep.text.word_lists import words

_FILLER = frozenset(words("events")["corrections"]["filler"].split())
_KOREAN_LABEL = re.compile(
    r"(?<!\w)([가-힣]{2,}?)(?:자|병)?(?: ?(?:수|인원))?[은는이가을를도]?:? ?$"
)
_ENGLISH_LABEL = re.compile(r" (?:were |was )?(?!not\b|to\b|and\b)([a-z]+)")


class _Count(NamedTuple):
    """`label` is the word that says what was counted: 부상 of 부상자는 5명, or "" if none does."""

    value: Mention
    label: str

    @property
    def measure(self) -> str:
        return self.value.unit or self.value.counter


@lru_cache(maxsize=1 << 12)
def subject_terms(text: str) -> frozenset[str]:
    """What a sentence is about: not its times, nor the words that make it a correction."""
    for one in reversed(list(times(text))):
        text = text[: one.lead] + text[one.reach :]
    return frozenset(analyse([text])[0].terms) - _FILLER


def amended(entry: str, correction: str) -> str | None:
    """None unless every count that the correction gives has its one place, and it says no more."""
    slots, changes = _counts(entry), dict[int, Mention]()
    if cue("corrections", "adds").search(correction) or _says_more(entry, correction):
        return None
    given = _counts(correction)
    withdrawn = [one for one in given if _is_withdrawn(one.value, correction)]
    for new in (one for one in given if one not in withdrawn):
        olds = [one for one in withdrawn if one.measure == new.measure]
        old = min(olds, key=lambda one: abs(one.value.start - new.value.start), default=None)
        places = [at for at, slot in enumerate(slots) if _is_for(slot, new, old)]
        if len(places) == 1 and places[0] not in changes:
            changes[places[0]] = new.value
        elif not any(_text(entry, slot.value) == _text(correction, new.value) for slot in slots):
            return None
    changes = {at: new for at, new in changes.items() if new.number != slots[at].value.number}
    gone = {slots[at].value.number for at in changes}
    if not changes or _has_total(slots) or any(one.value.number not in gone for one in withdrawn):
        return None
    for at in sorted(changes, reverse=True):
        value, rest = _text(correction, changes[at]), entry[slots[at].value.reach :]
        if particle := leading_particle(rest):
            rest = agree(value, particle[0]) + rest[particle[1] :]
        entry = entry[: slots[at].value.lead] + value + rest
    return entry


def _text(text: str, value: Mention) -> str:
    return text[value.lead : value.reach]


def _counts(text: str) -> list[_Count]:
    """The 22 of 22중대 is part of a name, and no count."""
    found = []
    for one in scan(text):
        if one.kind != "number" or one.weak or one.article or as_clock(one, text):
            continue
        if not is_korean(text):
            label = _ENGLISH_LABEL.match(text, one.reach)
        elif one.counter or one.unit:
            label = _KOREAN_LABEL.search(text, max(0, one.lead - 20), one.lead)
        else:
            continue
        is_label = label and subject_terms(label[1])
        found.append(_Count(one, label[1] if label and is_label else ""))
    return found


def _is_withdrawn(value: Mention, text: str) -> bool:
    return bool(
        cue("corrections", "old_after").match(text, value.reach)
        or cue("corrections", "old_before", "$").search(text, 0, value.lead)
    )


def _is_for(slot: _Count, new: _Count, old: _Count | None) -> bool:
    if slot.measure != new.measure:
        return False
    if old and (not new.label or old.label in ("", new.label)):
        label = new.label or old.label
        return slot.value.number == old.value.number and label in ("", slot.label)
    return bool(new.label) and slot.label == new.label


def _says_more(entry: str, correction: str) -> bool:
    """Whether it has a word, a name or a time of its own, beside its counts and its stamp."""
    own_times = [one.number for one in times(correction)][bool(stamp(correction)) :]
    if not set(own_times) <= {one.number for one in times(entry)}:
        return True
    counts = (subject_terms(_text(correction, one.value)) for one in _counts(correction))
    known = subject_terms(entry).union(*counts)
    return any(
        term not in known and term.removesuffix("자") not in known
        for term in subject_terms(correction)
    )


def _has_total(slots: list[_Count]) -> bool:
    """A total in the same sentence would be left wrong."""
    for total in slots:
        parts = [
            o.value.number or 0 for o in slots if o is not total and o.measure == total.measure
        ]
        if len(parts) > 1 and sum(parts) == total.value.number:
            return True
    return False
