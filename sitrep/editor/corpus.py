"""Pairs of texts as tagged sources, with an account of those that could not be converted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sitrep.data.edit_requests import EditRequest
from sitrep.data.example import Example
from sitrep.editor.conversion import Converter, align
from sitrep.editor.phrases import needed
from sitrep.editor.segmentation import Segmented, segment
from sitrep.editor.tags import Phrase, Tag
from sitrep.interface.progress import in_chunks
from sitrep.text.analyser import Analyser

CONVERTED, PARTIAL, UNCONVERTED, UNUSABLE = "converted", "partial", "unconverted", "unusable"


@dataclass(frozen=True)
class Pair:
    """`aligned` is None where a text is empty or too long, or no tags spell the target."""

    task: str
    source: Segmented
    target: Segmented
    aligned: list[Tag] | None

    @property
    def needs(self) -> list[Phrase]:
        return needed(self.aligned or ())


@dataclass(frozen=True)
class Tagged:
    """The tags at `unknown` are guesses, and are left out of the loss."""

    task: str
    source: Segmented
    tags: Sequence[Tag]
    unknown: frozenset[int] = frozenset()


def make_pairs(
    examples: Sequence[Example[EditRequest]], analyser: Analyser | None, max_units: int
) -> list[Pair]:
    """One for each reference."""
    pairs = []
    for chunk in in_chunks(examples, "Aligning pairs"):
        rows = [(one.input.task, one.input.text, text) for one in chunk for text in one.references]
        texts = segment([text for row in rows for text in row[1:]], analyser)
        for (task, *_), source, target in zip(rows, texts[::2], texts[1::2], strict=True):
            usable = 1 < len(source) <= max_units and 1 < len(target) <= 2 * max_units
            pairs.append(Pair(task, source, target, align(source, target) if usable else None))
    return pairs


def convert(
    pairs: Sequence[Pair], phrases: Sequence[Phrase], partial: bool
) -> tuple[list[Tagged], Counter[str]]:
    converter = Converter.of(phrases)
    tagged, counts = [], Counter[str]()
    for pair in pairs:
        if pair.aligned is None:
            counts[UNUSABLE] += 1
        elif tags := converter.convert(pair.source, pair.target, pair.aligned):
            counts[CONVERTED] += 1
            tagged.append(Tagged(pair.task, pair.source, tags))
        elif partial:
            counts[PARTIAL] += 1
            tags, unknown = converter.approximate(pair.aligned)
            tagged.append(Tagged(pair.task, pair.source, tags, frozenset(unknown)))
        else:
            counts[UNCONVERTED] += 1
    return tagged, counts
