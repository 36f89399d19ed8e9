"""Decides, type by type, whether a trained network or the templates write."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from sacrebleu import corpus_chrf

from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.writer.card import Card
from sitrep.writer.settings import WriterSettings
from sitrep.writer.writer import Writer

_MOST_TABLES = 100  # of each type


def assign_types(
    folder: Path,
    train: Sequence[Example[Table]],
    dev: Sequence[Example[Table]],
    settings: WriterSettings,
) -> tuple[str, ...]:
    """The network keeps a type that has enough reports, unless templates do as well on dev."""
    card, sizes = Card.load(folder), Counter(example.input.report_type for example in train)
    by_network, by_templates = Writer.load(folder), Writer.load(folder)
    by_templates.card = Card(learned=card.learned, templated=tuple(card.served))
    templated = []
    for name in card.served:
        own = [example for example in dev if example.input.report_type == name][:_MOST_TABLES]
        is_few = sizes[name] < settings.fewest_reports
        if is_few or (own and _merit(by_network, own) <= _merit(by_templates, own)):
            templated.append(name)
    replace(card, templated=tuple(templated)).save(folder)
    return (f"templates write {', '.join(templated)}",) * bool(templated)


def _merit(writer: Writer, examples: Sequence[Example[Table]]) -> tuple[int, float]:
    reports = writer.write([example.input for example in examples])
    references = list(zip_longest(*(example.references for example in examples)))
    likeness = corpus_chrf([report.text for report in reports], references).score
    return -sum(bool(report.flags) for report in reports), likeness
