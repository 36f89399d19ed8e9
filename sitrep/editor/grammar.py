"""Whether an edit leaves Korean words and sentences.

Only the seams that the edit makes are judged, so a text's own faults never stop one. An analyser
cannot do this: Kiwi reads any string, and takes 교전함음 for three nouns.
"""

from collections.abc import Sequence
from itertools import pairwise

from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import FULL_STOPS, NOTHING, Tag
from sitrep.editor.units import ENDINGS, STEMS, TEXT, Unit
from sitrep.facts.language import is_hangul
from sitrep.text.word_lists import words

_PREFINAL, _CONNECTIVE, _NOMINAL, _AUXILIARY, _LAST = (
    frozenset(words("grammar")[name].split())
    for name in ("prefinal", "connective", "nominal", "auxiliary", "last")
)
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("「", "」"), ("『", "』"))
_PAUSES = FULL_STOPS | frozenset(",;:·([{")


def fault(source: Segmented, tags: Sequence[Tag], placed: Sequence[Unit]) -> str | None:
    """What `placed`, the units that `tags` make of `source`, would do wrong, or None."""
    for before, after in pairwise(placed):
        if _breaks_word(before, after):
            harm = "write what is no word"
        elif before.kind in ENDINGS and before.form in _CONNECTIVE and _stops(after):
            harm = "leave a sentence unfinished"
        else:
            continue
        written = (source.units, *(tag.phrase.units for tag in tags))
        if all(_seam(before, after) != _seam(*pair) for own in written for pair in pairwise(own)):
            return harm
    if _runs_on(source, tags):
        return "run two sentences together"
    old, new = _unmatched(source.units), _unmatched(placed)
    return "leave a bracket open" if new != old and any(new) else None


def _seam(before: Unit, after: Unit) -> tuple[tuple[str, str], tuple[str, str], bool]:
    return before.key, after.key, after.gap == ""


def _breaks_word(before: Unit, after: Unit) -> bool:
    is_ending = before.kind in ENDINGS
    if is_ending and (before.form in _PREFINAL) != (after.kind in ENDINGS):
        return True
    if after.gap:
        return False
    if after.kind == "particle":
        if is_ending:
            return before.form not in _NOMINAL and after.form not in _AUXILIARY
        if before.kind == "particle":
            return before.form in _LAST or after.form not in _AUXILIARY
        return before.form in _PAUSES
    if "copula" in after.kind:
        return before.form in _PAUSES or (before.kind == "particle" and before.form in _LAST)
    starts_word = after.is_word or after.kind in STEMS
    return starts_word and (is_ending or before.kind == "particle")


def _stops(unit: Unit) -> bool:
    return unit.kind == TEXT and unit.form in FULL_STOPS


def _runs_on(source: Segmented, tags: Sequence[Tag]) -> bool:
    """Korean joins two sentences by the first one's ending, not by taking out its full stop."""
    return any(
        _stops(source.units[at])
        and is_hangul(source.units[at - 1].form[-1])
        and (tags[at - 1].keeps and not tags[at].keeps)
        and tags[at].phrase == NOTHING == tags[at + 1].phrase
        for at in range(1, len(source) - 2)
    )


def _unmatched(units: Sequence[Unit]) -> list[int]:
    text = "".join(unit.form for unit in units)
    return [text.count(opener) - text.count(closer) for opener, closer in _BRACKETS]
