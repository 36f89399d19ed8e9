"""Prepares training examples: aligns reports with their tables, and counts words and slots."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sitrep.example import Example
from sitrep.table import Table
from sitrep.writer.alignment import Aligner
from sitrep.writer.linearize import segments
from sitrep.writer.mentions import Mention, Text, find_mentions, index
from sitrep.writer.pieces import words
from sitrep.writer.references import Reference
from sitrep.writer.template import Part, Slot, make_template

Mentioned = tuple[Table, str, list[Mention]]


@dataclass(frozen=True)
class Templated:
    """A table, and a template for each of its reports."""

    table: Table
    templates: list[list[Part]]


def find_all_mentions(examples: Sequence[Example[Table]]) -> list[list[Mentioned]]:
    def of(example: Example[Table]) -> list[Mentioned]:
        table, known = example.input, index(example.input)
        return [(table, text, find_mentions(Text(text), known)) for text in example.references]

    return [of(example) for example in examples if example.references]


def make_templates(
    found: Sequence[list[Mentioned]], aligner: Aligner, usable: Callable[[Reference], bool]
) -> list[Templated]:
    """Mentions whose reference is not `usable` stay as text."""

    def spans(
        table: Table, text: str, mentions: list[Mention]
    ) -> Iterator[tuple[int, int, Reference]]:
        for mention in mentions:
            reference = aligner.choose(table.report_type, text, mention)
            if usable(reference):
                yield mention.start, mention.end, reference

    return [
        Templated(reports[0][0], [make_template(report[1], spans(*report)) for report in reports])
        for reports in found
    ]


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
