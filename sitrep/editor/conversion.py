"""Turns a source and its target into tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitrep.editor.alignment import common_subsequence
from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import DELETE, KEEP, NOTHING, Phrase, Tag, place, reading_order, realize
from sitrep.editor.units import Unit

Matches = Sequence[tuple[int, int]]  # (place in the reading order, place in the target)


def align(source: Segmented, target: Segmented) -> list[Tag] | None:
    """The tags that add least, with whatever phrases they need. They realize `target` exactly."""
    if source.text == target.text:
        return [KEEP] * len(source)
    wanted = _as_in(source, target)
    keys = [unit.key for unit in wanted]
    found = []
    for swapped in (False, True) if source.second_sentence else (False,):
        order = reading_order(source, swapped)
        matches = common_subsequence([source.units[index].key for index in order], keys)
        found.append((len(matches), not swapped, _tags(source, wanted, matches, swapped)))
    for *_, tags in sorted(found, key=lambda one: one[:2], reverse=True):
        if tags and realize(source, tags) == target.text:
            return tags
    return None


@dataclass(frozen=True)
class Converter:
    """Finds tags that add only the phrases of a vocabulary, which has the commonest first."""

    ranks: dict[Phrase, int]
    bodies: frozenset[tuple[tuple[str, str], ...]]
    longest: int

    @classmethod
    def of(cls, phrases: Sequence[Phrase]) -> "Converter":
        ranks = {phrase: rank for rank, phrase in enumerate((NOTHING, *phrases))}
        bodies = frozenset(tuple(unit.key for unit in phrase.units) for phrase in ranks)
        return cls(ranks, bodies, max(map(len, bodies)))

    def convert(self, source: Segmented, target: Segmented, aligned: list[Tag]) -> list[Tag] | None:
        """`aligned` if its phrases are known, or else the paper's left-to-right search."""
        if self._knows(aligned):
            return aligned
        wanted = _as_in(source, target)
        for swapped in (False, True) if source.second_sentence else (False,):
            order = reading_order(source, swapped)
            matches = self._search([source.units[index] for index in order], wanted)
            tags = matches and _tags(source, wanted, matches, swapped)
            if tags and self._knows(tags) and realize(source, tags) == target.text:
                return tags
        return None

    def approximate(self, aligned: Sequence[Tag]) -> tuple[list[Tag], set[int]]:
        """Tags for a pair that cannot be converted, and the places where they teach nothing.

        A missing phrase that ends a sentence gives way to the longest known part that does so.
        """
        tags, unknown = list(aligned), set()
        for index, tag in enumerate(aligned):
            if tag == DELETE and index - 1 in unknown:
                unknown.add(index)
            if tag.phrase in self.ranks:
                continue
            parts = (part for part in self._parts(tag.phrase) if part.ends_sentence)
            best = max(parts, key=lambda p: (len(p.units), -self.ranks[p]), default=NOTHING)
            tags[index] = Tag(tag.action, best)
            if best == NOTHING:
                unknown.add(index)
        return tags, unknown

    def _knows(self, tags: Sequence[Tag]) -> bool:
        return all(tag.phrase in self.ranks for tag in tags)

    def _parts(self, phrase: Phrase) -> Iterator[Phrase]:
        for start in range(len(phrase.units)):
            for end in range(start + 1, min(start + self.longest, len(phrase.units)) + 1):
                if (part := Phrase(phrase.units[start:end])) in self.ranks:
                    yield part

    def _search(self, units: Sequence[Unit], wanted: Sequence[Unit]) -> Matches | None:
        keys = [unit.key for unit in wanted]
        matches, at = [], 0
        for index, unit in enumerate(units):
            key = unit.key
            for end in range(at, min(at + self.longest + 1, len(keys))):
                if keys[end] == key and tuple(keys[at:end]) in self.bodies:
                    matches.append((index, end))
                    at = end + 1
                    break
        return matches if at == len(keys) else None


def _as_in(source: Segmented, target: Segmented) -> list[Unit]:
    """The target's units. A word that the source has too is cut as it is there.

    An analyser reads one word differently in two contexts, which is no edit.
    """
    known = defaultdict(list)
    for word, units in _words(source):
        known[word].append(units)
    wanted: list[Unit] = []
    for word, units in _words(target):
        # A particle after a bracket agrees with an earlier word, so it is never shared.
        shared = known[word] and "particle" not in (known[word][0][0].kind, units[0].kind)
        first, *rest = known[word].pop(0) if shared else units
        wanted += (first._replace(gap=units[0].gap), *rest)
    return wanted


def _words(text: Segmented) -> Iterator[tuple[str, Sequence[Unit]]]:
    """What stands between spaces and marks, with its units."""
    units = text.units
    marks = [not unit.form[:1].isalnum() for unit in units]
    cuts = [i for i, unit in enumerate(units) if unit.gap or marks[i] or marks[i - 1]]
    for start, end in zip(cuts, (*cuts[1:], len(units)), strict=True):
        stop = text.starts[end] if end < len(units) else None
        yield text.text[text.starts[start] : stop].rstrip(), units[start:end]


def _tags(
    source: Segmented, wanted: Sequence[Unit], matches: Matches, swapped: bool
) -> list[Tag] | None:
    """As in the paper, a phrase goes on the first of the units that it replaces."""
    order = reading_order(source, swapped)
    tags = [DELETE] * len(source)
    carriers = {}
    position = at = 0
    for kept, end in matches:
        tags[order[kept]] = KEEP
        carrier = carriers[end] = order[position]
        if added := list(wanted[at:end]):
            replaced = source.units[carrier]
            alike = replaced.is_word and added[0].is_word and replaced.gap == added[0].gap
            if position < kept and alike:
                added[0] = added[0]._replace(gap=None)
            tags[carrier] = Tag(tags[carrier].action, Phrase(tuple(added)))
        position, at = kept + 1, end + 1
    if swapped and (second := source.second_sentence):
        if tags[second - 1].action != "KEEP":
            return None
        tags[second - 1] = Tag("SWAP", tags[second - 1].phrase)
    placed = place(source, tags)
    for end, carrier in carriers.items():
        if placed[end] != wanted[end]:
            action, phrase = tags[carrier]
            tags[carrier] = Tag(action, _telling(phrase, placed[end], wanted[end], first=not end))
    return tags


def _telling(phrase: Phrase, placed: Unit, wanted: Unit, first: bool) -> Phrase:
    if placed.gap != wanted.gap and not first:
        phrase = phrase._replace(gap=wanted.gap)
    if placed.form != wanted.form:
        phrase = phrase._replace(case="lower" if wanted.form[0].islower() else "upper")
    return phrase
