"""Conventions: corrections that are made again and again, and that other pairs leave undone.

When analysts begin to write 적 for 대항군, every older pair still has 대항군 unchanged, and would
outvote them. So those places are left out of the loss.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sitrep.data.edit_requests import CORRECTION
from sitrep.editor.corpus import Tagged
from sitrep.editor.lexicon import name
from sitrep.editor.tags import KEEP, changes
from sitrep.editor.units import ENDINGS, STEMS

Names = tuple[str, ...]

_AROUND = (-1, 0, 1)  # -1 is the unit before the corrected ones; 0 and 1 are the two after them
_SHARED = 0.9  # of the corrected places, for a neighbour to be part of the convention
_MOST_REVERSED = 0.1
_LEAST_MADE = 0.05  # of the places where it could be; rarer than that, it is an exception


@dataclass(frozen=True)
class Convention:
    """`old` became `new` in `made` places, with the neighbours in `context`."""

    old: Names
    new: Names
    context: dict[int, str]
    made: int

    def left_in(self, one: Tagged) -> Iterator[range]:
        names = list(map(name, one.source.units)) if one.task == CORRECTION else []
        for start, first in enumerate(names):
            span = range(start, start + len(self.old))
            if first == self.old[0] and tuple(names[start : span.stop]) == self.old:
                fits = self.context.items() <= _context(one, span).items()
                if fits and all(one.tags[index] == KEEP for index in span):
                    yield span


def find_conventions(corpus: Sequence[Tagged], repeats: int) -> list[tuple[Convention, int]]:
    """Each, with the number of places that leave it undone."""
    places = defaultdict(list)
    for one in corpus if repeats else ():
        for old, new, context in _rewordings(one):
            places[old, new].append(context)
    found = []
    for (old, new), contexts in places.items():
        made = len(contexts)
        if made < repeats or len(places.get((new, old), ())) > _MOST_REVERSED * made:
            continue
        neighbours = Counter(item for context in contexts for item in context.items())
        shared = dict(item for item, count in neighbours.items() if count >= _SHARED * made)
        convention = Convention(old, new, shared, made)
        left = sum(1 for one in corpus for _ in convention.left_in(one)) if old else 0
        if left and made >= _LEAST_MADE * (made + left):
            found.append((convention, left))
    return found


def following(conventions: Sequence[Convention], one: Tagged) -> Tagged:
    left = {index for rule in conventions for span in rule.left_in(one) for index in span}
    return replace(one, unknown=one.unknown | left) if left else one


def _rewordings(one: Tagged) -> Iterator[tuple[Names, Names, dict[int, str]]]:
    """Corrections of words or endings. Particles and punctuation depend on the sentence."""
    for run in changes(one.tags) if one.task == CORRECTION else ():
        old = [one.source.units[index] for index in run if not one.tags[index].keeps]
        new = [unit for index in run for unit in one.tags[index].phrase.units]
        worded = any(unit.is_word or unit.kind in STEMS + ENDINGS for unit in old or new)
        if worded and not one.unknown.intersection(run):
            context = _context(one, range(run.start, run.start + len(old)))
            yield tuple(map(name, old)), tuple(map(name, new)), context


def _context(one: Tagged, span: range) -> dict[int, str]:
    units = one.source.units
    places = {offset: (span.start if offset < 0 else span.stop) + offset for offset in _AROUND}
    return {offset: name(units[at]) for offset, at in places.items() if 0 <= at < len(units)}
