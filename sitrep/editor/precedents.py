"""A correction is applied only where train shows it, so unfamiliar text is left alone."""

from collections.abc import Iterable, Iterator

from sitrep.data.edit_requests import CORRECTION
from sitrep.editor.corpus import Tagged
from sitrep.editor.lexicon import name
from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import KEEP, Tag
from sitrep.editor.units import END


def learn_precedents(corpus: Iterable[Tagged]) -> frozenset[str]:
    return frozenset(
        place
        for one in corpus
        if one.task == CORRECTION
        for index, tag in enumerate(one.tags)
        if tag != KEEP and index not in one.unknown
        for place in places(one.source, index, tag)
    )


def places(source: Segmented, index: int, tag: Tag) -> Iterator[str]:
    """A word is a precedent by itself. A particle, an ending or a mark needs a neighbour too."""
    before, unit, after = ((END, *source.units, END)[index + step] for step in range(3))
    done = f"{tag.action} {tag.phrase}:"
    yield f"{done} {name(before)} [{name(unit)}]"
    if unit.is_word:
        yield f"{done} [{name(unit)}]"
    if not tag.keeps:
        yield f"{done} [{name(unit)}] {name(after)}"
    elif before.is_word:
        yield f"{done} {name(before)} []"
