"""Makes false sentences from a true one, by the mistakes that a writer of reports could make."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from sitrep.table import Table
from sitrep.text.particles import agree, leading_particle
from sitrep.verifier.reports.negation import negations
from sitrep.writer.bearings import DIRECTION
from sitrep.writer.mentions import Mention, Mentioned

Edit = tuple[int, int, str]

_TRIES = 6  # for each sentence wanted
_POINTS = ("북", "북동", "동", "남동", "남", "남서", "서", "북서")
_HEMISPHERES = {"북위": "남위", "남위": "북위", "동경": "서경", "서경": "동경"}
_SIDE = re.compile(
    r"(?<![가-힣])(?:(?P<own>아군|우군)|대항군|적군|적(?=[ 은이을의과]))"
    r"|\b(?:(?P<friendly>friendly(?= (?:forces?|units?|troops)))|(?P<enemy>enemy|hostile))\b"
)
_UNITS = (
    ("km", "m", "피트", "노트", "마일", "해리"),
    ("대", "척", "명", "문", "발"),
    ("km", "m", "ft", "kt", "nm"),
)
_UNIT = re.compile(rf"(?<=\d)(?:{'|'.join(u for units in _UNITS for u in units)})(?![A-Za-z])")


@dataclass(frozen=True)
class _Source:
    sentence: Mentioned
    others: Sequence[Table]
    random: Random

    def text_of(self, mention: Mention) -> str:
        return self.sentence.text[mention.start : mention.end]

    def outside_values(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        free = [
            match
            for match in pattern.finditer(self.sentence.text)
            if not any(start <= match.start() < end for start, end in self.sentence.spans)
        ]
        return self.random.choice(free) if free else None


def falsehoods(
    sentence: Mentioned, others: Sequence[Table], count: int, random: Random
) -> list[str]:
    """Up to `count` different false sentences, each with one mistake."""
    source = _Source(sentence, others, random)
    made: dict[str, None] = {}
    for _ in range(_TRIES * count):
        text = edited(sentence.text, random.choice(_MISTAKES)(source))
        if text.casefold() != sentence.text.casefold():
            made[text] = None
        if len(made) == count:
            break
    return list(made)


def edited(text: str, edits: Sequence[Edit]) -> str:
    """Particles are made to agree, or they would give the edit away."""
    for start, end, new in sorted(edits, reverse=True):
        rest = text[end:]
        if particle := leading_particle(rest):
            rest = agree(new, particle[0]) + rest[particle[1] :]
        text = text[:start] + new + rest
    return text


def _changed_number(source: _Source) -> list[Edit]:
    text, random = source.sentence.text, source.random
    places = [at for a, b in source.sentence.spans for at in range(a, b) if "0" <= text[at] <= "9"]
    if not places:
        return []
    at = random.choice(places)
    digits = "0123456789" if text[at - 1 : at].isdigit() else "123456789"
    return [(at, at + 1, random.choice(digits.replace(text[at], "")))]


def _swapped_values(source: _Source) -> list[Edit]:
    mentions = source.sentence.mentions
    pairs = [
        (left, right)
        for number, left in enumerate(mentions)
        for right in mentions[number + 1 :]
        if _cells(left).isdisjoint(_cells(right))
        and _shape(source.text_of(left)) == _shape(source.text_of(right))
    ]
    if not pairs:
        return []
    left, right = source.random.choice(pairs)
    return [
        (left.start, left.end, source.text_of(right)),
        (right.start, right.end, source.text_of(left)),
    ]


def _wrong_cell(source: _Source) -> list[Edit]:
    table = source.sentence.table
    if not source.sentence.mentions:
        return []
    mention = source.random.choice(source.sentence.mentions)
    own = {cell for field, _ in _cells(mention) for cell in table.column(field)}
    shape = _shape(source.text_of(mention))
    cells = [c for row in table.rows for c in row if c and c not in own and _shape(c) == shape]
    return [(mention.start, mention.end, source.random.choice(cells))] if cells else []


def _foreign_value(source: _Source) -> list[Edit]:
    if not source.sentence.mentions or not source.others:
        return []
    mention = source.random.choice(source.sentence.mentions)
    reference = mention.candidates[0]
    value = reference.value(source.random.choice(source.others))
    if not value or value.text in source.sentence.table.column(reference.field):
        return []
    return [(mention.start, mention.end, value.text)]


def _swapped_side(source: _Source) -> list[Edit]:
    if not (match := source.outside_values(_SIDE)):
        return []
    opposite = {"own": ("대항군", "적"), "friendly": ("enemy",), "enemy": ("friendly",)}
    return [(*match.span(), source.random.choice(opposite.get(match.lastgroup or "", ("아군",))))]


def _wrong_unit(source: _Source) -> list[Edit]:
    if not (match := source.outside_values(_UNIT)):
        return []
    units = next(units for units in _UNITS if match[0] in units)
    return [(*match.span(), source.random.choice([unit for unit in units if unit != match[0]]))]


def _wrong_direction(source: _Source) -> list[Edit]:
    text, random = source.sentence.text, source.random
    edits = [
        (*match.span(), random.choice([point for point in _POINTS if point != match[0]]))
        for match in DIRECTION.finditer(text)
    ] or [(*m.span(), _HEMISPHERES[m[0]]) for m in re.finditer("|".join(_HEMISPHERES), text)]
    return [random.choice(edits)] if edits else []


def _negation(source: _Source) -> list[Edit]:
    spans = source.sentence.spans
    edits = [e for e in negations(source.sentence.text) if not any(a < e[0] < b for a, b in spans)]
    return [source.random.choice(edits)] if edits else []


def _cells(mention: Mention) -> set[tuple[str, str]]:
    return {(reference.field, reference.pick) for reference in mention.candidates}


def _shape(value: str) -> str:
    """A number is mistaken for a number, and a name for a name."""
    if not any(map(str.isalpha, value)):
        return "number"
    return "word" if value[0].islower() else "name"


# A negation has more wordings to learn than any other mistake, so it is drawn twice as often.
_MISTAKES: tuple[Callable[[_Source], list[Edit]], ...] = (
    _changed_number, _swapped_values, _wrong_cell, _foreign_value, _swapped_side, _wrong_unit,
    _wrong_direction, _negation, _negation,
)  # fmt: skip
