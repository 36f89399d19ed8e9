"""All that a writer learns without a network: the trade's words, templates, and tables' habits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from random import Random

from sitrep.checker.checker import Checker
from sitrep.checker.judging import Judgement
from sitrep.checker.learning import fullest_of, learn
from sitrep.checker.lexicon import Lexicon
from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.text.sentences import sentence_spans
from sitrep.writer.alignment import MOST_SENTENCES, Aligned, align, borrow_counters
from sitrep.writer.counters import Counters
from sitrep.writer.habits import Habits, closed_fields
from sitrep.writer.induction import learn_templates
from sitrep.writer.settings import WriterSettings
from sitrep.writer.templates import Book, as_text, read_templates

_MOST_NAMED = 10


@dataclass(frozen=True)
class Style:
    """`templates` holds each type's book as text."""

    lexicon: Lexicon = field(default_factory=Lexicon)
    templates: dict[str, str] = field(default_factory=dict)
    habits: dict[str, Habits] = field(default_factory=dict)

    @cached_property
    def books(self) -> dict[str, Book]:
        return {
            name: next(iter(read_templates(text).values())) for name, text in self.templates.items()
        }

    def counters(self, report_type: str) -> Counters:
        return self.books[report_type].counters if report_type in self.templates else {}


@dataclass(frozen=True)
class Study:
    """`reports` has each table's aligned reports. `notes` list those that were not learned."""

    style: Style
    reports: list[list[Aligned]]
    notes: tuple[str, ...]


def study(
    examples: Sequence[Example[Table]], settings: WriterSettings, earlier: Style | None = None
) -> Study:
    """`earlier`, learned from the same examples, saves learning the words again."""
    words = settings.checker
    lexicon = (
        earlier.lexicon
        if earlier
        else learn(examples, words.lexicon, words.most_reports, settings.fullest_references)
    )
    if settings.architecture == "templates":
        examples = _sample(examples, words.most_reports)
    checker, contradicting = Checker(lexicon), []
    by_type: dict[str, list[list[Judgement]]] = defaultdict(list)
    for example in examples:
        table, own = example.input, list(_true_reports(example, checker))
        contradicting += [table.report_id] * any(
            text not in (j.passage.text for j in own) for text in example.references if text.strip()
        )
        if own:
            by_type[table.report_type].append(
                fullest_of(own, own[0].passage.usage.coverage)
                if settings.fullest_references
                else own
            )
    reports, books, habits = [], {}, {}
    closed = closed_fields([own[0].passage.sheet for tables in by_type.values() for own in tables])
    alignments = {
        name: align([one for own in tables for one in own]) for name, tables in by_type.items()
    }
    known = {
        cell: counter
        for _, counters in alignments.values()
        for own in counters.values()
        for cell, counter in own.items()
    }
    for name, (found, counters) in alignments.items():
        if known and not counters:
            counters = {by: known | own for by, own in borrow_counters(found, known).items()}
        reports += _by_table(by_type[name], found)
        habits[name] = Habits.learn(found, closed)
        # The words of a loose report hold facts of its own table, and are false of the next.
        has_templates = settings.templates and not habits[name].is_loose
        books[name] = Book(learn_templates(found) if has_templates else [], counters)
    for book, other in permutations(books.values(), 2):
        for name in book.counters.keys() & other.counters.keys():
            book.counters[name] = other.counters[name] | book.counters[name]
    templates = {name: as_text(name, book) for name, book in books.items()}
    return Study(Style(lexicon, templates, habits), reports, tuple(_listed(contradicting)))


def aligned(examples: Sequence[Example[Table]], style: Style) -> list[list[Aligned]]:
    """Further examples' reports, read with the words that a writer has."""
    checker, reports = Checker(style.lexicon), []
    for name in dict.fromkeys(example.input.report_type for example in examples):
        own = (example for example in examples if example.input.report_type == name)
        sheets = ((checker.sheet(example.input), example.references) for example in own)
        tables = [
            [checker.judge(text, sheet) for text in texts] for sheet, texts in sheets if texts
        ]
        reports += _by_table(tables, align([one for table in tables for one in table])[0])
    return reports


def _by_table(tables: list[list[Judgement]], reports: list[Aligned]) -> list[list[Aligned]]:
    remaining = iter(reports)
    return [[next(remaining) for _ in own] for own in tables]


def _sample(examples: Sequence[Example[Table]], most: int) -> list[Example[Table]]:
    """About `most` reports of each type, in their order."""
    taken: Counter[str] = Counter()
    kept = []
    for at in Random(0).sample(range(len(examples)), len(examples)):
        kept += [at] * (taken[examples[at].input.report_type] < most)
        taken[examples[at].input.report_type] += len(examples[at].references)
    return [examples[at] for at in sorted(kept)]


def _true_reports(example: Example[Table], checker: Checker) -> Iterator[Judgement]:
    sheet = checker.sheet(example.input)
    for text in filter(str.strip, example.references):
        judgement = checker.judge(text, sheet)
        if not (
            false := [one.start for one in judgement.findings if one.verdict == "contradicted"]
        ):
            yield judgement
        elif len(sentences := sentence_spans(text)) > MOST_SENTENCES:
            true = (text[a:b] for a, b in sentences if not any(a <= at < b for at in false))
            yield checker.judge(" ".join(true), sheet)


def _listed(ids: list[str]) -> Iterator[str]:
    if ids:
        named = ", ".join(list(Counter(ids))[:_MOST_NAMED]) + ", …" * (len(set(ids)) > _MOST_NAMED)
        yield f"{len(ids)} reports contradict their tables, and that is not learned ({named})"
