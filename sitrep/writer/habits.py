"""What all of a type's training tables have in common. Wordings may rest on it without a word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sitrep.facts.data import Quantity
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.report import Flag, Report
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.wording import stem
from sitrep.writer.alignment import Aligned

_FEWEST_TABLES = 20
_MOST_NEW = 0.05  # of a closed set of cells, the share of tables with one that no other has


@dataclass(frozen=True)
class Habits:
    """`always` are the fields that no table lacked, and `steady` those that no table's rows
    differed in. `labels[field][word]` are the cells of which reports say that word."""

    fields: tuple[str, ...] = ()
    always: tuple[str, ...] = ()
    steady: tuple[str, ...] = ()
    unsigned: tuple[str, ...] = ()
    labels: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)

    @classmethod
    def learn(cls, reports: Sequence[Aligned]) -> Habits:
        sheets = list({id(own): own for own in (r.judgement.passage.sheet for r in reports)}.values())
        columns = [column for sheet in sheets for column in sheet.columns.values()]
        present = Counter(column.name for column in columns)
        varying = {column.name for column in columns if len(column.rows_of) > 1}
        signed = {column.name for column in columns if _has_negative(column) or column.role.kind != "number"}
        usual = [name for name, count in present.items() if count >= _FEWEST_TABLES]
        return cls(
            tuple(present),
            tuple(name for name in usual if present[name] == len(sheets)),
            tuple(name for name in usual if name not in varying),
            tuple(name for name in present if name not in signed),
            _labels(reports, sheets),
        )

    def flags(self, sheet: Sheet, report: Report) -> Iterator[Flag]:
        def unusual(message: str, subject: str = "") -> Flag:
            return Flag("unusual_table", message, subject)

        if lacking := [name for name in self.always if name not in sheet.columns]:
            yield unusual(f"The writer has seen no table of this type without {', '.join(lacking)}.")
        if sheet.total_rows:
            yield unusual("A row of the table is a total, and is not counted among the others.")
        for name, column in sheet.columns.items():
            if name in self.steady and len(column.rows_of) > 1 and report.written_by == "model":
                yield unusual(f"The model has seen no table of this type whose rows differ in {name}.", name)
            if name in self.unsigned and column.role.dimension != "degree" and _has_negative(column):
                yield unusual(f"{name} is negative, as it was in no table that the writer learned from.", name)
        for value in report.values:
            for word, cells in self.labels.get(value.field or "", {}).items():
                if report.text.endswith(f"{word} ", 0, value.start) and value.text not in cells:
                    yield unusual(f"Reports say {word} of other cells of {value.field}; {value.text} is new.", value.text)


def _has_negative(column: Column) -> bool:
    return column.role.kind == "number" and any(isinstance(one, Quantity) and one.number < 0 for one in column.data)


def _labels(reports: Sequence[Aligned], sheets: Sequence[Sheet]) -> dict[str, dict[str, tuple[str, ...]]]:
    """A bare noun before a field's cells classes them, and may not be true of a new one."""
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for sheet in sheets:
        for column in sheet.texts:
            cells[column.name].update(column.rows_of.keys())
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for report in reports:
        passage = report.judgement.passage
        for start, _, formula in report.spans:
            word = re.search(r"(\w+) $", report.text[max(0, start - 12) : start])
            if word and formula.field in cells and formula.is_value and is_hangul(word[1][0]) and passage.is_free(start - len(word[0]), start):
                if stem(word[1]) == word[1] and not pattern("inflection").search(word[1]) and not pattern("stop").fullmatch(word[1]):
                    words[formula.field][word[1]] += 1
    closed = (name for name, own in cells.items() if own.total() >= _FEWEST_TABLES and sum(n == 1 for n in own.values()) <= _MOST_NEW * own.total())
    labels = {name: {word: tuple(sorted(cells[name])) for word, n in words[name].items() if n > 1} for name in closed}
    return {name: own for name, own in labels.items() if own}
