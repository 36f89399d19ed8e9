"""A sentence as tokens, in which each value of the table stands as the cell that it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sitrep.table import Table
from sitrep.text.particles import leading_particle
from sitrep.writer.alignment import Aligner
from sitrep.writer.bearings import COMPASS
from sitrep.writer.forms import VALUE
from sitrep.writer.mentions import Mentioned, Text, find_mentions, index
from sitrep.writer.references import Reference

UNTRACED, NOT, END = "<number>", "<not>", "<end>"

# Two syllables at a time part most Korean stems from their endings, with no dictionary.
_WORD = re.compile(
    rf"(?P<value>{VALUE.pattern})"
    r"|(?P<negation>(?i:\b(?:not?|non|never|cannot|\w+n['’]t)\b)|[않못없]|아[니님닙]|\b안\b)"
    r"|[가-힣][^\W\d_a-zA-Z않못없]?|[^\W\d가-힣]+|[^\s-]"
)


class Token(NamedTuple):
    word: str
    start: int
    end: int
    reference: Reference | None = None


@dataclass(frozen=True)
class Tracer:
    """The writer's own tracing, learned from the same reports as the checker."""

    bearings: dict[str, tuple[str, ...]]
    aligner: Aligner = field(default_factory=Aligner)

    def mentions(self, table: Table, sentence: str) -> Mentioned:
        known = _spellings(table, self.bearings.get(table.report_type, ()))
        return Mentioned(table, sentence, find_mentions(Text(sentence), known))

    def tokens(self, sentence: Mentioned) -> list[Token]:
        text, at = sentence.text, 0
        tokens: list[Token] = []
        for mention in sentence.mentions:
            reference = self.aligner.choose(sentence, mention)
            tokens += _words(text, at, mention.start)
            tokens.append(Token(_name(reference), mention.start, at := mention.end, reference))
            if particle := leading_particle(text[at:]):  # its form only echoes the value
                tokens.append(Token(particle[0], at, at := at + particle[1]))
        return [*tokens, *_words(text, at, len(text)), Token(END, len(text), len(text))]


@lru_cache(256)
def _spellings(table: Table, bearings: tuple[str, ...]) -> Mapping[str, Sequence[Reference]]:
    return index(table, bearings)


def _name(reference: Reference) -> str:
    pick = "row" if reference.pick.isdigit() else reference.pick
    return f"<{reference.field}|{pick}{'|compass' * (reference.form == COMPASS)}>"


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _WORD.finditer(text, start, end):
        word = UNTRACED if match["value"] else NOT if match["negation"] else match[0].lower()
        yield Token(word, *match.span())
