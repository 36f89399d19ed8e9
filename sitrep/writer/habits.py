"""What all of a type's training tables have in common. Wordings may rest on it without a word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from sitrep.facts.data import Quantity
from sitrep.facts.expressions import names_in
from sitrep.facts.report import Flag, Report
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.syntax import parse
from sitrep.facts.wording import is_bare_noun
from sitrep.text.sentences import sentence_spans
from sitrep.writer.alignment import MOST_SENTENCES, Aligned
from sitrep.writer.slots import make_parts

FREE_PROSE = Flag(
    "unusual_wording",
    "This type's reports say much that their tables do not. Only the values here are proved: "
    "read the words between them.",
)

_FEWEST_TABLES, _MOST_UNCHECKED = 20, 0.25
# The share of new pairs falls as reports are added, so a set number is compared. Twenty reports
# in a staff's style have up to 0.3.
_COMPARED, _MOST_NEW_PAIRS = 60, 0.4
_MOST_NEW = 0.1  # of a closed set of cells, the share of tables with one that only they have


@dataclass(frozen=True)
class Habits:
    """`always` are the fields that no table lacked, and `steady` those that no table's rows
    differed in. `unsigned` ones were never negative, and `positive` ones never 0 either.
    `labels[field][word]` are the kinds of cell of which reports say that word. `is_free`: the
    reports are long, and much in them is beyond their tables; or it `is_loose`: they are short,
    and each is worded for its own table."""

    fields: tuple[str, ...] = ()
    always: tuple[str, ...] = ()
    steady: tuple[str, ...] = ()
    unsigned: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    labels: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    is_free: bool = False
    is_loose: bool = False

    @classmethod
    def learn(cls, reports: Sequence[Aligned], closed: Mapping[str, tuple[str, ...]]) -> Habits:
        sheets = list(dict.fromkeys(report.judgement.passage.sheet for report in reports))
        columns = [column for sheet in sheets for column in sheet.columns.values()]
        present = Counter(column.name for column in columns)
        varying = {column.name for column in columns if len(column.rows_of) > 1}
        signed = {column.name for column in columns if _least(column) < 0}
        zeroed = {column.name for column in columns if _least(column) <= 0}
        usual = [name for name, count in present.items() if count >= _FEWEST_TABLES]
        is_loose = _is_loose(reports)
        return cls(
            tuple(present),
            tuple(name for name in usual if present[name] == len(sheets)),
            tuple(name for name in usual if name not in varying),
            tuple(name for name in present if name not in signed),
            tuple(name for name in usual if name not in zeroed),
            _labels(reports, closed),
            is_loose or _is_free(reports),
            is_loose,
        )

    def flags(self, sheet: Sheet, report: Report) -> Iterator[Flag]:
        return (Flag("unusual_table", *own) for own in self._oddities(sheet, report))

    def _oddities(self, sheet: Sheet, report: Report) -> Iterator[tuple[str, str]]:
        unseen = "The writer has seen no table of this type"
        filled = {
            name for name, own in sheet.columns.items() if own.data.count(None) < len(own.data)
        }
        if lacking := [name for name in self.always if name not in filled]:
            yield f"{unseen} without {', '.join(lacking)}.", ""
        if sheet.total_rows:
            yield "A row of the table is a total, and is not counted among the others.", ""
        for name, column in sheet.columns.items():
            is_of_one_row = any(v.field == name and v.row is not None for v in report.values)
            is_relied_on = report.written_by == "model" or is_of_one_row
            if name in self.steady and len(column.rows_of) > 1 and is_relied_on:
                yield f"{unseen} whose rows differ in {name}.", name
            if name in self.unsigned and _least(column) < 0:
                yield f"{unseen} with a negative {name}.", name
            elif name in self.positive and _least(column) == 0 and _rests_on(report, column):
                yield f"{unseen} with a {name} of 0.", name
        for value in report.values:
            for word, kinds in self.labels.get(value.field or "", {}).items():
                is_labelled = report.text.endswith(f"{word} ", 0, value.start)
                if is_labelled and _kind(value.text) not in kinds:
                    yield (
                        f"No report has said {word} of a {value.field} like {value.text}.",
                        value.text,
                    )


def _long(reports: Sequence[Aligned]) -> list[Aligned]:
    return [one for one in reports if len(sentence_spans(one.text)) > MOST_SENTENCES]


def _is_free(reports: Sequence[Aligned]) -> bool:
    long = _long(reports)
    verdicts = Counter(own.verdict for one in long for own in one.judgement.findings)
    return (
        2 * len(long) > len(reports) and verdicts["unchecked"] > _MOST_UNCHECKED * verdicts.total()
    )


def _is_loose(reports: Sequence[Aligned]) -> bool:
    """By the share of neighbouring words that no other report has, with every value as one word."""
    if len(reports) < _FEWEST_TABLES or 2 * len(_long(reports)) > len(reports):
        return False
    counts: Counter[tuple[str, str]] = Counter()
    for report in Random(0).sample(reports, min(len(reports), _COMPARED)):
        parts = make_parts(report.text, report.spans)
        words = "".join(part if isinstance(part, str) else " \0" for part in parts).split()
        counts.update(set(pairwise(words)))
    return sum(count == 1 for count in counts.values()) > _MOST_NEW_PAIRS * counts.total()


def _rests_on(report: Report, column: Column) -> bool:
    """Whether the report gives the column's 0, or says something of it in words."""
    given = [value.text for value in report.values if value.field == column.name]
    expressions = (parse(one.expression) for one in report.statements if one.expression)
    return "0" in given or (not given and any(column.name in names_in(one) for one in expressions))


def _least(column: Column) -> float:
    """Of a count or a size. A temperature or a position may be anything."""
    is_size = column.role.kind == "number" and column.role.dimension != "degree"
    numbers = (one.number for one in column.data if isinstance(one, Quantity)) if is_size else ()
    return float(min(numbers, default=1))


def _kind(cell: str) -> str:
    """3대대 and 12대대 are of one kind."""
    return re.sub(r"\d+", "0", cell)


def closed_fields(sheets: Sequence[Sheet]) -> dict[str, tuple[str, ...]]:
    """The text fields to which a new exercise seldom brings a new kind of cell."""
    groups: dict[str, dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
    is_grouped = len({sheet.table.exercise_id for sheet in sheets}) >= 10
    for sheet in sheets:
        for column in sheet.texts:
            for kind in set(map(_kind, column.rows_of)):
                groups[column.name][kind].append(sheet.table.exercise_id if is_grouped else sheet)
    closed = {}
    for name, kinds in groups.items():
        tables = sum(map(len, kinds.values()))
        new = sum(len(own) for own in kinds.values() if len(set(own)) == 1)
        if tables >= _FEWEST_TABLES and new <= _MOST_NEW * tables:
            closed[name] = tuple(sorted(kinds))
    return closed


def _labels(
    reports: Sequence[Aligned], closed: Mapping[str, tuple[str, ...]]
) -> dict[str, dict[str, tuple[str, ...]]]:
    """A bare noun before a field's cells classes them, and may not be true of a new one."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for report in reports:
        for start, _, formula in report.spans:
            word = re.search(r"(?<!\S)([가-힣]+) $", report.text[max(0, start - 12) : start])
            if word and formula.field in closed and formula.is_value and is_bare_noun(word[1]):
                is_free = report.judgement.passage.is_free(start - len(word[0]), start)
                words[formula.field][word[1]] += is_free
    labels = {name: [word for word, n in own.items() if n > 1] for name, own in words.items()}
    return {name: dict.fromkeys(own, closed[name]) for name, own in labels.items() if own}
