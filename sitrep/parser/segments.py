"""Lays a word's morphemes over its syllables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from sitrep.text.conllu import Token


class Segment(NamedTuple):
    """Syllables that one Split starts. A contracted one, such as 흘렸, holds several morphemes."""

    surface: str
    morphemes: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def tag(self) -> str:
        return "+".join(self.tags)


def segments_of(token: Token) -> tuple[Segment, ...]:
    """Morphemes that are spelled out at either end stand alone; the rest are contracted."""
    form = "".join(token.form.split())
    morphemes = tuple("".join(morpheme.split()) or "_" for morpheme in token.morphemes)
    left, right = [(0, 0)], [(len(form), len(morphemes))]  # cuts, as (syllable, morpheme)
    at, first = left[0]
    end, last = right[0]
    while first < last and form.startswith(morphemes[first], at):
        at, first = at + len(morphemes[first]), first + 1
        left.append((at, first))
    while first < last and form.endswith(morphemes[last - 1], at, end):
        end, last = end - len(morphemes[last - 1]), last - 1
        right.append((end, last))
    if at == end or first == last:
        # What has no syllable (the copula of 사과다), or no morpheme, joins a neighbour.
        (right if len(right) > 1 else left).pop()
    elif cut := _inner_cut(form[at:end], morphemes[first:last]):
        left.append((at + cut[0], first + cut[1]))
    cuts = left + right[::-1]
    return tuple(
        Segment(form[start:stop], morphemes[low:high], token.tags[low:high])
        for (start, low), (stop, high) in pairwise(cuts)
    )


def _inner_cut(surface: str, morphemes: Sequence[str]) -> tuple[int, int] | None:
    """Two contractions in a row (해, 본다) part where a later morpheme's consonant shows."""
    for number in range(2, len(morphemes)):
        onset = normalize("NFD", morphemes[number])[0]
        for at in range(len(morphemes[0]), len(surface)):
            if normalize("NFD", surface[at])[0] == onset:
                return at, number
    return None


def morpheme_spans(segment: Segment) -> Iterator[tuple[int, int]]:
    """Where each morpheme lies in the segment. 흘리 and 었 share the 렸 of 흘렸."""
    surface, at = segment.surface, 0
    for number, morpheme in enumerate(segment.morphemes, 1):
        start = min(at, len(surface) - 1)
        end = len(surface) if number == len(segment.morphemes) else start + len(morpheme)
        yield start, min(end, len(surface))
        at = end if surface.startswith(morpheme, start) else end - 1


def neighbours(surfaces: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The syllables before and after each segment of a word."""
    before = ["", *(surface[-1] for surface in surfaces[:-1])]
    return zip(before, [*(surface[0] for surface in surfaces[1:]), ""], strict=True)
