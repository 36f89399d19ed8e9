"""A correction or a cut is made only where train shows it, so unfamiliar text is left alone."""

from collections.abc import Iterable, Iterator, Sequence

from sitrep.data.edit_requests import CORRECTION, SHORTENING
from sitrep.editor.corpus import Tagged
from sitrep.editor.lexicon import name
from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import KEEP, Tag, cuts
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


def learn_cuts(corpus: Iterable[Tagged]) -> dict[str, tuple[str, ...]]:
    found: dict[str, set[str]] = {}
    for one in corpus:
        if one.task != CORRECTION:
            found.setdefault(one.task, set()).update(omitted(one.source, one.tags, one.task))
    return {task: tuple(sorted(own)) for task, own in found.items()}


def omitted(source: Segmented, tags: Sequence[Tag], task: str) -> Iterator[str]:
    """The words that are lost; in shortening, also each cut's two edges."""
    units = source.units
    yield from (name(units[index]) for index in _lost(source, tags))
    for cut in cuts(tags) if task == SHORTENING else ():
        yield from (f"from {name(units[cut.start])}", f"to {name(units[cut.stop - 1])}")


def sparing(source: Segmented, tags: Sequence[Tag], known: frozenset[str]) -> list[Tag]:
    """The tags, but keeping each word that they lose and train never did."""
    spared = {index for index in _lost(source, tags) if name(source.units[index]) not in known}
    return [Tag("KEEP", tag.phrase) if at in spared else tag for at, tag in enumerate(tags)]


def _lost(source: Segmented, tags: Sequence[Tag]) -> Iterator[int]:
    """Each word that goes and stands nowhere else."""
    kept = [index for index, tag in enumerate(tags) if tag.keeps]
    names = {name(source.units[index]) for index in kept}
    for index, (unit, tag) in enumerate(zip(source.units, tags, strict=True)):
        has_content = unit.is_word or unit.kind in ("stem", "regular stem")
        if tag.keeps or not has_content or name(unit) in names:
            continue
        # An analyser may cut the two copies of a name differently, so what is written counts too.
        word = _written(source, index)
        if source.text.split().count(word) < 2 or all(_written(source, k) != word for k in kept):
            yield index


def _written(source: Segmented, index: int) -> str:
    """What stands between the spaces around a unit."""
    start = source.text.rfind(" ", 0, source.starts[index] + 1) + 1
    return source.text[start:].partition(" ")[0]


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
