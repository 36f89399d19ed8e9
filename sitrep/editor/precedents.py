"""A correction or a cut is made only where train shows it, so unfamiliar text is left alone."""

from collections import Counter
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
    """Each word that goes and stands nowhere else; in shortening, also each cut's two edges."""
    names = list(map(name, source.units))
    kept = {own for own, tag in zip(names, tags, strict=True) if tag.keeps}
    # An analyser may cut the two copies of a name differently, so what is written counts too.
    written = [_written(source, index) for index in range(len(source))]
    repeated = {word for word, count in Counter(source.text.split()).items() if count > 1}
    repeated &= {word for word, tag in zip(written, tags, strict=True) if tag.keeps}
    for index, unit in enumerate(source.units):
        has_content = unit.is_word or unit.kind in ("stem", "regular stem")
        if has_content and names[index] not in kept and written[index] not in repeated:
            yield names[index]
    for cut in cuts(tags) if task == SHORTENING else ():
        yield from (f"from {names[cut.start]}", f"to {names[cut.stop - 1]}")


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
