"""The network's training examples: tables with their reports as parts, and counts of words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sitrep.data.table import Table
from sitrep.writer.alignment import Aligned
from sitrep.writer.linearize import segments
from sitrep.writer.pieces import words
from sitrep.writer.slots import Formula, Part, Slot, make_parts


@dataclass(frozen=True)
class Templated:
    """A table, and the parts of each of its reports."""

    table: Table
    templates: list[list[Part]]


def with_slots(
    reports: Sequence[Sequence[Aligned]], usable: Callable[[Formula], bool]
) -> list[Templated]:
    """A value whose formula is not `usable` stays as text."""

    def parts(report: Aligned) -> list[Part]:
        return make_parts(report.text, (span for span in report.spans if usable(span[2])))

    return [
        Templated(own[0].judgement.passage.sheet.table, list(map(parts, own))) for own in reports
    ]


def slots_in(corpus: Sequence[Templated]) -> tuple[Slot, ...]:
    """Each formula that the corpus uses, with and without a space before it."""
    parts = (part for entry in corpus for template in entry.templates for part in template)
    formulas = sorted({part.reference for part in parts if isinstance(part, Slot)})
    return tuple(Slot(formula, spaced) for formula in formulas for spaced in (True, False))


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


def fields_by_type(tables: Sequence[Table]) -> dict[str, tuple[str, ...]]:
    """Each type's fields in the order of its tables, though any table may lack some."""
    ordered: dict[str, list[str]] = defaultdict(list)
    layouts = Counter((table.report_type, table.fields) for table in tables)
    for (report_type, fields), _ in layouts.most_common():
        known, position = ordered[report_type], 0
        for field in fields:
            if field not in known:
                known.insert(position, field)
            position = known.index(field) + 1
    return {report_type: tuple(fields) for report_type, fields in ordered.items()}
