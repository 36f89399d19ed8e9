"""Cuts text into units that spell it again exactly.

An analyser only proposes where particles and predicates are. A proposal that does not spell what
is written there is ignored, so a weak analyser costs coverage and cannot corrupt a text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sitrep.editor.conjugation import canonical, is_syllable
from sitrep.editor.units import CONTEXT, END, TEXT, Kind, Unit, spell
from sitrep.facts.tokens import PARTICLE_AFTER_VALUE, TOKEN
from sitrep.text.analyser import Analyser, Word
from sitrep.text.particles import PARTICLES
from sitrep.text.sentences import sentence_spans

_HANGUL = re.compile("[가-힣]")
_PAIRS = (*PARTICLES, "이나/나", "이랑/랑", "이란/란", "이라도/라도")
_PAIR_OF = {form: pair for pair in _PAIRS for form in pair.split("/")}
_BOUND_NOUNS = ("중", "수", "것", "등", "때문", "뿐")  # whose space writers often leave out

Proposal = tuple[tuple[Unit, ...], ...]  # readings, the likeliest first


@dataclass(frozen=True)
class Segmented:
    """`units` closes with END, and `starts` says where each stands in `text`."""

    text: str
    units: tuple[Unit, ...]
    starts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.units)

    @cached_property
    def second_sentence(self) -> int | None:
        """Its first unit, in a text of exactly two sentences."""
        spans = sentence_spans(self.text)
        if len(spans) != 2 or spans[1][0] not in self.starts:
            return None
        return self.starts.index(spans[1][0])


def segment(texts: Sequence[str], analyser: Analyser | None) -> list[Segmented]:
    """By morpheme, or with no analyser by word. White space around a text is left out."""
    texts = [text.strip() for text in texts]
    korean = list(dict.fromkeys(filter(_HANGUL.search, texts)))
    found = dict(zip(korean, analyser.analyse(korean), strict=True)) if analyser and korean else {}
    return [
        _segment(text, [one for word in found.get(text, ()) for one in _proposals(word)])
        for text in texts
    ]


def _segment(text: str, proposals: Sequence[tuple[int, Proposal]]) -> Segmented:
    units: list[Unit] = []
    starts: list[int] = []
    done = 0

    def gap_before(start: int) -> str:
        return text[done:start] if units else " "

    def take_text(end: int) -> None:
        nonlocal done
        for match in TOKEN.finditer(text, done, end):
            units.append(Unit(match[0], TEXT, gap_before(match.start())))
            starts.append(match.start())
            done = match.end()

    for start, readings in proposals:
        if start < done or not (accepted := _accepted(text, start, readings)):
            continue
        (first, *rest), end = accepted
        take_text(start)
        units += (Unit(first.form, first.kind, gap_before(start)), *rest)
        starts.append(start)
        for index in range(len(rest)):
            starts.append(max(start, end - 1 - sum(len(u.form) for u in rest[index + 1 :])))
        done = end
    take_text(len(text))
    return Segmented(text, (*units, END), (*starts, len(text)))


def _accepted(text: str, start: int, readings: Proposal) -> tuple[tuple[Unit, ...], int] | None:
    """The first reading that spells the text at `start`, and where it ends."""
    before = text[max(0, start - CONTEXT) : start]
    kind = readings[0][0].kind
    if kind == "particle" and not before[-1:].strip():
        return None
    if kind == TEXT and re.search(r"\d\S*$", before):
        return None
    for reading in readings:
        spelled = spell(reading, before)
        if spelled and text.startswith(spelled, start):
            return reading, start + len(spelled)
    return None


def _proposals(word: Word) -> Iterator[tuple[int, Proposal]]:
    morphemes = word.morphemes
    # Analysers miss a wrong particle, as in 2대을, and within a value it could never be corrected.
    if match := PARTICLE_AFTER_VALUE.search(word.text):
        morphemes = tuple(m for m in morphemes if m.category == "particle")
    for index, morpheme in enumerate(morphemes):
        form, category = morpheme.form, morpheme.category
        if category == "particle" and form and all(map(is_syllable, form)):
            yield morpheme.start, _particle(form)
        elif category == "noun" and index and form in _BOUND_NOUNS:
            yield morpheme.start, ((Unit(form),),)
        elif category in ("verb", "adjective", "copula", "affix"):
            endings = []
            for later in morphemes[index + 1 :]:
                if later.category != "ending":
                    break
                endings.append(later.form)
            copula, regular = category == "copula", morpheme.tag.endswith("-R")
            if readings := _predicate(form, copula, regular, tuple(endings)):
                yield morpheme.start, readings
    if match:
        yield word.end - 1, _particle(match[1])


@lru_cache(maxsize=1 << 10)
def _particle(form: str) -> Proposal:
    """One that does not agree with its word is read as it stands, for a correction to replace."""
    if longer := re.fullmatch("으?로(.+)", form):
        return ((Unit("으로/로", "particle"), Unit(longer[1], "particle")),)
    if form in _PAIR_OF:
        pair = _PAIR_OF[form]
        return (Unit(pair, "particle"),), *((Unit(one, "particle"),) for one in pair.split("/"))
    return ((Unit(form, "particle"),),)


@lru_cache(maxsize=1 << 16)
def _predicate(stem: str, copula: bool, regular: bool, endings: tuple[str, ...]) -> Proposal:
    kinds: tuple[Kind, ...] = ("regular stem", "stem") if regular else ("stem", "regular stem")
    if copula and stem == "이":
        kinds = ("copula", "short copula")
    lengths: tuple[Kind, ...] = ("ending", "long ending")
    return tuple(
        (Unit(stem, kind), Unit(first, length), *(Unit(form, "ending") for form in rest))
        for forms in dict.fromkeys([tuple(map(canonical, endings)), endings])
        if forms and all(part and all(map(is_syllable, part)) for part in (stem, *forms))
        for first, *rest in [forms]
        for kind in kinds
        for length in lengths
    )
