"""What an edit may leave out of a Korean sentence with nothing in its place.

A phrase goes whole or stays whole: a particle says what its word does, and the noun before a
number says what was counted.
"""

from collections.abc import Sequence

from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import Tag, cuts
from sitrep.editor.units import Unit
from sitrep.facts.language import is_hangul
from sitrep.facts.scanner import scan

_DISPENSABLE = "의"  # 적의 전차 is 적 전차


def loss(source: Segmented, tags: Sequence[Tag]) -> str | None:
    """What `tags` would part that belongs together, or None."""
    units = source.units
    for cut in cuts(tags):
        # Of two phrases that open alike, the first goes whole, whichever copy the tags keep.
        while cut.start and units[cut.start - 1].key == units[cut.stop - 1].key:
            cut = range(cut.start - 1, cut.stop - 1)
        first, last, after = units[cut.start], units[cut.stop - 1], units[cut.stop]
        before = units[cut.start - 1] if cut.start else Unit("")
        if first.kind == "particle" and first.form != _DISPENSABLE and after.kind != "particle":
            return f"drop the particle of {before.form}"
        if _is_noun(last) and _opens_count(source, cut.stop):
            return f"part {last.form} from {after.form}"
        if _is_noun(before) and _opens_count(source, cut.start) and _is_noun(after):
            return f"part {before.form} from {first.form}"
        if after.kind == "particle" and last.is_word and not _can_take_over(before, last):
            return f"move the particle of {last.form}"
        if first.form == "," == last.form and _is_value(before) and _is_value(after):
            return f"run {before.form} and {after.form} together"
    return None


def _can_take_over(word: Unit, dropped: Unit) -> bool:
    """수리봉 일대에서 may become 수리봉에서, but a time does not take a place's particle."""
    return word.is_word and not _is_value(word) and not _is_value(dropped)


def _is_noun(unit: Unit) -> bool:
    """As far as units tell: a Korean word that is no predicate, and has no particle of its own."""
    return unit.is_word and is_hangul(unit.form[0])


def _opens_count(source: Segmented, index: int) -> bool:
    """A figure, or a number in words with its counter: 네 척."""
    found = scan(" ".join(unit.form for unit in source.units[index : index + 2]))
    in_words = any(one.kind == "number" and not one.lead and not one.weak for one in found)
    return in_words or _is_value(source.units[index])


def _is_value(unit: Unit) -> bool:
    return unit.form[:1].isdigit()
