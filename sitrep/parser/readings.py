"""Turns the actions taken on a word's syllables into its morphemes and tags."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sitrep.parser.lexicon import Lexicon
from sitrep.parser.names import Names
from sitrep.parser.segments import Segment
from sitrep.parser.transitions import MERGE, Actions

_REMEMBERED = 100_000


class Reading(NamedTuple):
    form: str
    morphemes: tuple[str, ...]
    tags: tuple[str, ...]
    upos: str
    segments: tuple[Segment, ...]


class Readings:
    """`read(form, actions)` remembers words and their parts, since most of them recur."""

    def __init__(self, lexicon: Lexicon, actions: Actions, names: Names) -> None:
        self._restorer, self._names = lexicon.restorer, names
        self._tags = [action.name for action in actions.all]
        self._needing_neighbours = lexicon.restorer.needing_neighbours()
        self._upos = lru_cache(_REMEMBERED)(lexicon.upos)
        self._segment = lru_cache(_REMEMBERED)(self._restore)
        self.read = lru_cache(_REMEMBERED)(self._read)

    def _read(self, form: str, actions: tuple[int, ...]) -> Reading:
        starts = [at for at, action in enumerate(actions) if action != MERGE]
        segments = []
        morphemes: tuple[str, ...] = ()
        tags: tuple[str, ...] = ()
        for start, end in pairwise([*starts, len(form)]):
            key = form[start:end], self._tags[actions[start]]
            if key in self._needing_neighbours:
                segment = self._segment(*key, form[:start][-1:], form[end : end + 1])
            else:
                segment = self._segment(*key)
            segments.append(segment)
            morphemes, tags = morphemes + segment.morphemes, tags + segment.tags
        return Reading(form, morphemes, tags, self._upos(tags), tuple(segments))

    def _restore(self, surface: str, tag: str, before: str = "", after: str = "") -> Segment:
        is_name = surface in self._names and "+" not in tag
        morphemes = (surface,) if is_name else self._restorer(surface, tag, before, after)
        return Segment(surface, morphemes, tuple(tag.split("+")))
