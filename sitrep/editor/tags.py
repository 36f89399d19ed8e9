"""Tags, and their realization as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from sitrep.editor.segmentation import Segmented
from sitrep.editor.units import Unit, spell

Action = Literal["KEEP", "DELETE", "SWAP", "PRONOMINALIZE"]

FULL_STOPS = frozenset(".!?。")
_OPENERS = frozenset("([{“‘「『")


class Phrase(NamedTuple):
    """Units to add. `gap` and `case` set the space and first letter of the next kept unit."""

    units: tuple[Unit, ...] = ()
    gap: str | None = None
    case: Literal["upper", "lower"] | None = None

    @property
    def ends_sentence(self) -> bool:
        return any(unit.form in FULL_STOPS for unit in self.units)

    def __str__(self) -> str:
        shown = " ".join(unit.form for unit in self.units)
        return shown or ("(case)" if self.case else "(space)")


NOTHING = Phrase()


class Tag(NamedTuple):
    """The phrase goes before the unit.

    SWAP keeps the last unit of the first of two sentences, and puts the second sentence first.
    PRONOMINALIZE deletes its unit, and has its phrase from the user's dictionary.
    """

    action: Action
    phrase: Phrase = NOTHING

    @property
    def keeps(self) -> bool:
        return self.action in ("KEEP", "SWAP")


KEEP, DELETE = Tag("KEEP"), Tag("DELETE")


def realize(source: Segmented, tags: Sequence[Tag]) -> str | None:
    """The edited text, or None where the tags leave a word in pieces."""
    return spelled(place(source, tags))


def spelled(units: Sequence[Unit]) -> str | None:
    return spell([units[0]._replace(gap=""), *units[1:]])


def reading_order(source: Segmented, swapped: bool) -> list[int]:
    second, end = source.second_sentence if swapped else None, len(source) - 1
    return [*range(second, end), *range(second), end] if second else list(range(end + 1))


def place(source: Segmented, tags: Sequence[Tag]) -> list[Unit]:
    """The units of the edited text, END included."""
    placed: list[Unit] = []
    pending, deleted = NOTHING, None
    for index in reading_order(source, any(tag.action == "SWAP" for tag in tags)):
        unit, tag = source.units[index], tags[index]
        if tag.phrase != NOTHING:
            pending = tag.phrase
            placed += (u._replace(gap=unit.gap) if u.gap is None else u for u in pending.units)
        if not tag.keeps and unit.form:
            deleted = deleted or unit
            continue
        if not placed or not index or placed[-1] is not source.units[index - 1]:
            unit = _moved(unit, source.units[index - 1] if index else None, placed, deleted)
        if pending is not NOTHING:
            unit = _told(unit, pending)
        placed.append(unit)
        pending, deleted = NOTHING, None
    return placed


def changes(tags: Sequence[Tag]) -> Iterator[range]:
    """Each run of tags that stands or falls together. With SWAP, that is all of them."""
    if any(tag.action == "SWAP" for tag in tags):
        yield range(len(tags))
        return
    start = None
    for index, tag in enumerate((*tags, KEEP)):
        if tag != KEEP and start is None:
            start = index
        elif tag == KEEP and start is not None:
            yield range(start, index)
            start = None


def cuts(tags: Sequence[Tag]) -> Iterator[range]:
    """Each run of units that is deleted with no phrase in its place. END is never one of them."""
    for keeps, group in groupby(range(len(tags) - 1), lambda index: tags[index].keeps):
        run = list(group)
        if not keeps and not any(tags[index].phrase.units for index in (*run, run[-1] + 1)):
            yield range(run[0], run[-1] + 1)


def opens_sentence(before: Unit | None) -> bool:
    return before is None or before.form in FULL_STOPS


def recased(form: str, case: str | None) -> str:
    first = form[:1].upper() if case == "upper" else form[:1].lower() if case else form[:1]
    return first + form[1:]


def _moved(unit: Unit, was_after: Unit | None, placed: list[Unit], deleted: Unit | None) -> Unit:
    """A unit with a new neighbour: it may now open a sentence, a line or a bracket."""
    after = placed[-1] if placed else None
    if opens_sentence(after) and not opens_sentence(was_after) and unit.form.isalpha():
        unit = unit._replace(form=recased(unit.form, "upper"))
    opens = deleted and ("\n" in (deleted.gap or "") or (after and after.form in _OPENERS))
    return unit._replace(gap=deleted.gap) if deleted and opens and unit.gap else unit


def _told(unit: Unit, phrase: Phrase) -> Unit:
    gap = unit.gap if phrase.gap is None else phrase.gap
    return Unit(recased(unit.form, phrase.case), unit.kind, gap)
