"""Prepares training examples: aligns reports with their tables, and counts words and slots."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sitrep.example import Example
from sitrep.table import Table
from sitrep.writer.alignment import Aligner
from sitrep.writer.card import Card
from sitrep.writer.linearize import segments
from sitrep.writer.mentions import Mentioned, Text, find_mentions, index
from sitrep.writer.pieces import words
from sitrep.writer.references import Reference
from sitrep.writer.template import Part, Slot, make_template


@dataclass(frozen=True)
class Templated:
    """A table, and a template for each of its reports."""

    table: Table
    templates: list[list[Part]]


def find_all_mentions(
    examples: Sequence[Example[Table]], bearings: Mapping[str, Sequence[str]]
) -> list[list[Mentioned]]:
    def of(example: Example[Table]) -> list[Mentioned]:
        table = example.input
        known = index(table, bearings.get(table.report_type, ()))
        return [
            Mentioned(table, text, find_mentions(Text(text), known)) for text in example.references
        ]

    return [of(example) for example in examples if example.references]


def make_templates(
    found: Sequence[list[Mentioned]], aligner: Aligner, usable: Callable[[Reference], bool]
) -> list[Templated]:
    """Mentions whose reference is not `usable` stay as text."""

    def template(report: Mentioned) -> list[Part]:
        chosen = ((at.start, at.end, aligner.choose(report, at)) for at in report.mentions)
        return make_template(report.text, (span for span in chosen if usable(span[2])))

    return [Templated(reports[0].table, list(map(template, reports))) for reports in found]


def templates_for(card: Card, examples: Sequence[Example[Table]]) -> list[Templated]:
    """Templates of further examples, with only the slots that a writer has."""
    usable = {slot.reference for slot in card.encoder.vocabulary.slots}.__contains__
    return make_templates(
        find_all_mentions(examples, card.guard.bearings), card.guard.aligner, usable
    )


def slots_in(corpus: Sequence[Templated]) -> tuple[Slot, ...]:
    """Each reference that the corpus uses, with and without a space before it."""
    parts = (part for entry in corpus for template in entry.templates for part in template)
    references = sorted({part.reference for part in parts if isinstance(part, Slot)})
    return tuple(Slot(reference, spaced) for reference in references for spaced in (True, False))


def count_words(corpus: Sequence[Templated]) -> Counter[str]:
    texts: Counter[str] = Counter()
    for entry in corpus:
        texts.update(f" {part}" for part in segments(entry.table) if isinstance(part, str))
        texts.update(part for parts in entry.templates for part in parts if isinstance(part, str))
    counts: Counter[str] = Counter()
    for text, count in texts.items():
        for word in words(text):
            counts[word] += count
    return counts


def fields_by_type(examples: Sequence[Example[Table]]) -> dict[str, tuple[str, ...]]:
    """Each type's fields in the order of its tables, though any table may lack some."""
    ordered: dict[str, list[str]] = defaultdict(list)
    layouts = Counter((example.input.report_type, example.input.fields) for example in examples)
    for (report_type, fields), _ in layouts.most_common():
        known, position = ordered[report_type], 0
        for field in fields:
            if field not in known:
                known.insert(position, field)
            position = known.index(field) + 1
    return {report_type: tuple(fields) for report_type, fields in ordered.items()}
