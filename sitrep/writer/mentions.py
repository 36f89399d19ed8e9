"""Finds the places where a text repeats a table's values."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sitrep.table import Table
from sitrep.text.particles import leading_particle
from sitrep.writer.bearings import COMPASS, DIRECTION
from sitrep.writer.forms import VALUE
from sitrep.writer.references import Reference, spellings

Span = tuple[int, int]

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+")
_SHORTEST_CASELESS = 4  # below this, case is what tells the cell "US" from the word "us"


@dataclass(frozen=True)
class Mention:
    """A span, and every reference that would give it."""

    start: int
    end: int
    candidates: tuple[Reference, ...]


@dataclass(frozen=True)
class Mentioned:
    """A report, its table, and its mentions of that table."""

    table: Table
    text: str
    mentions: Sequence[Mention]

    @property
    def spans(self) -> list[Span]:
        return [(mention.start, mention.end) for mention in self.mentions]


class Text:
    """A text that knows where a value may begin and end: not inside a number or a word."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self._inside = {
            position
            for pattern in (VALUE, _LATIN_WORD)
            for match in pattern.finditer(text)
            for position in range(match.start() + 1, match.end())
        }

    def is_whole(self, start: int, end: int) -> bool:
        return start not in self._inside and end not in self._inside

    def find(self, spelling: str) -> Iterator[Span]:
        caseless = len(spelling) >= _SHORTEST_CASELESS
        text, needle = (self.folded, fold(spelling)) if caseless else (self.text, spelling)
        start = text.find(needle)
        while start >= 0:
            end = start + len(needle)
            if self.is_whole(start, end) and self._is_korean_word(start, end):
                yield start, end
            start = text.find(needle, start + 1)

    def _is_korean_word(self, start: int, end: int) -> bool:
        text = self.text
        if _is_hangul(text[start]) and _is_hangul(text[start - 1 : start]):
            return False
        if end - start > 1 or not _is_hangul(text[start]) or not _is_hangul(text[end : end + 1]):
            return True
        # One syllable opens too many words, so only a particle may follow it.
        return bool(leading_particle(text[end:])) or text[end] in "에의쪽"


def fold(text: str) -> str:
    """Lower case that keeps every offset; İ is the one letter that would grow."""
    return text.replace("İ", "i").lower()


def _is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


def index(table: Table, bearings: Collection[str] = ()) -> Mapping[str, Sequence[Reference]]:
    """The table's spellings, for `find_mentions`. One index serves all texts about a table."""
    references = defaultdict(list)
    for spelling, reference in spellings(table, bearings):
        references[spelling].append(reference)
    return references


def find_mentions(
    text: Text, known: Mapping[str, Sequence[Reference]], taken: Iterable[Span] = ()
) -> list[Mention]:
    """Mentions outside the spans `taken`, left to right. Where two overlap, the longer wins."""
    exact: dict[Span, Sequence[Reference]] = {}
    caseless: dict[Span, Sequence[Reference]] = {}
    for spelling, references in known.items():
        for start, end in text.find(spelling):
            if not _fits(references[0], text.text, start, end):
                continue
            found = exact if text.text[start:end] == spelling else caseless
            found.setdefault((start, end), references)
    spans = caseless | exact
    used = {position for start, end in taken for position in range(start, end)}
    mentions = []
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        if used.isdisjoint(range(start, end)):
            used.update(range(start, end))
            mentions.append(Mention(start, end, tuple(spans[start, end])))
    return sorted(mentions, key=lambda mention: mention.start)


def _fits(reference: Reference, text: str, start: int, end: int) -> bool:
    if reference.form == COMPASS:
        return bool(DIRECTION.match(text, start))
    # The 500 of a cell 500m does not vouch for 500km, nor 37.5N for 37.5S.
    return not (reference.form.startswith("part") and _LATIN_WORD.match(text, end))


def values_outside(
    text: str, spans: Sequence[Span], pattern: re.Pattern[str] = VALUE
) -> Iterator[re.Match[str]]:
    """The numbers and identifiers, or other matches, that no span covers."""
    for match in pattern.finditer(text):
        if not any(start <= match.start() and match.end() <= end for start, end in spans):
            yield match


def stated_values(text: str, known: Mapping[str, Sequence[Reference]]) -> set[str]:
    """Every value that a text states, whether the table has it or not.

    A cell counts as the same value however it is spelled: 0730 or 07시 30분.
    """
    mentions = find_mentions(Text(text), known)
    typed = {ref[:2]: spelling for spelling, refs in known.items() for ref in refs if not ref.form}
    outside = values_outside(text, [(mention.start, mention.end) for mention in mentions])
    cells = {typed[mention.candidates[0][:2]] for mention in mentions}
    return cells | {match[0] for match in outside}
