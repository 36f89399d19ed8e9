"""The value guard: traces each value of a report to a cell, and flags what it cannot trace."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sitrep.table import Table
from sitrep.writer.alignment import Aligner
from sitrep.writer.mentions import Mention, Text, find_mentions, fold, index, values_outside
from sitrep.writer.report import Flag, Report

_LONGEST_NAME = 60
# A cell's text is a common word, not a name, where reports use it this often with no such cell.
_COMMON_SHARE = 0.1
# A field is expected where this share of at least this many reports mention it.
_EXPECTED_SHARE, _EXPECTED_REPORTS = 0.95, 20


@dataclass(frozen=True)
class Guard:
    """`Guard()` checks numbers and identifiers. A learned guard also knows names and omissions."""

    aligner: Aligner = field(default_factory=Aligner)
    names: tuple[str, ...] = ()
    common_words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    expected_fields: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def learn(cls, reports: Sequence[tuple[Table, str, list[Mention]]]) -> Guard:
        """Learn from training reports, each with its table and its mentions."""
        cells = {cell for table, _, _ in reports for row in table.rows for cell in row}
        guard = cls(
            Aligner.learn((table.report_type, text, found) for table, text, found in reports),
            tuple(sorted(filter(_could_be_name, cells))),
        )
        return replace(
            guard,
            common_words=guard._learn_common_words(reports),
            expected_fields=_learn_expected_fields(reports),
        )

    def check(self, report: Report, table: Table) -> Report:
        """Add the values and flags that the text holds beyond those `report` already lists."""
        text, known = Text(report.text), index(table)
        values = [value for value in report.values if text.is_whole(value.start, value.end)]
        mentions = find_mentions(text, known, [(value.start, value.end) for value in values])
        for mention in mentions:
            reference = self.aligner.choose(table.report_type, text.text, mention)
            if value := reference.value(table):
                spelled = text.text[mention.start : mention.end]
                values.append(replace(value, text=spelled, start=mention.start, end=mention.end))
        spans = [(value.start, value.end) for value in values]
        common = self.common_words.get(table.report_type, ())
        names = [name for name in self._foreign_names(text, table, spans) if name[0] not in common]
        # A value inside a foreign name is a coincidence: the 2 of 2대대 is no count.
        values = [v for v in values if not any(a <= v.start and v.end <= b for _, a, b in names)]
        mentioned = {value.field for value in values}
        mentioned |= {ref.field for mention in mentions for ref in mention.candidates}
        flags = (
            *report.flags,
            *(_unsupported("name", text.text[start:end]) for _, start, end in names),
            *_untraced(text.text, spans + [(start, end) for _, start, end in names]),
            *self._omissions(table, mentioned),
        )
        values.sort(key=lambda value: value.start)
        return replace(report, values=tuple(values), flags=tuple(dict.fromkeys(flags)))

    def _omissions(self, table: Table, mentioned: set[str | None]) -> Iterator[Flag]:
        for name in self.expected_fields.get(table.report_type, ()):
            if name not in mentioned and any(table.column(name)):
                yield Flag("omission", f"Reports of this type give {name}, and this one does not.")

    @cached_property
    def _names_by_opening(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.names:
            names[fold(name[:2])].append(name)
        return names

    def _foreign_names(
        self, text: Text, table: Table, traced: Sequence[tuple[int, int]]
    ) -> list[tuple[str, int, int]]:
        """Known names in the text that no cell of this table holds, the longest at each place."""
        own = fold("\n".join(cell for row in table.rows for cell in row))
        openings = {text.folded[at : at + 2] for at in range(len(text.folded))}
        found = [
            (name, start, end)
            for opening in openings & self._names_by_opening.keys()
            for name in self._names_by_opening[opening]
            if fold(name) in text.folded
            for start, end in text.find(name)
            if not any(a <= start and end <= b for a, b in traced)
            and not (fold(name) in own and any(Text(own).find(fold(name))))
        ]
        kept: list[tuple[str, int, int]] = []
        for name, start, end in sorted(found, key=lambda at: (at[1], -at[2], at[0])):
            if not kept or kept[-1][2] <= start:
                kept.append((name, start, end))
        return kept

    def _learn_common_words(
        self, reports: Sequence[tuple[Table, str, list[Mention]]]
    ) -> dict[str, tuple[str, ...]]:
        traced: Counter[tuple[str, str]] = Counter()
        foreign: Counter[tuple[str, str]] = Counter()
        for table, text, mentions in reports:
            spans = [(mention.start, mention.end) for mention in mentions]
            traced.update((table.report_type, fold(text[a:b])) for a, b in spans)
            names = self._foreign_names(Text(text), table, spans)
            foreign.update((table.report_type, name) for name, _, _ in names)
        common = defaultdict(list)
        for (report_type, name), count in sorted(foreign.items()):
            if count > 1 and count > _COMMON_SHARE * (count + traced[report_type, fold(name)]):
                common[report_type].append(name)
        return {report_type: tuple(names) for report_type, names in common.items()}


def _could_be_name(cell: str) -> bool:
    return 2 <= len(cell) <= _LONGEST_NAME and len(re.findall(r"[^\W\d_]", cell)) >= 2


def _untraced(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[Flag]:
    for match in values_outside(text, spans):
        yield _unsupported("identifier" if match["identifier"] else "number", match[0])


def _unsupported(what: str, text: str) -> Flag:
    return Flag(f"unsupported_{what}", f"The {what} {text} is neither in nor derived from a cell.")


def _learn_expected_fields(
    reports: Sequence[tuple[Table, str, list[Mention]]],
) -> dict[str, tuple[str, ...]]:
    present: Counter[tuple[str, str]] = Counter()
    mentioned: Counter[tuple[str, str]] = Counter()
    for table, _, mentions in reports:
        present.update((table.report_type, name) for name in table.fields)
        fields = {ref.field for mention in mentions for ref in mention.candidates}
        mentioned.update((table.report_type, name) for name in fields)
    expected = defaultdict(list)
    for (report_type, name), count in present.items():
        if count >= _EXPECTED_REPORTS and mentioned[report_type, name] >= _EXPECTED_SHARE * count:
            expected[report_type].append(name)
    return {report_type: tuple(names) for report_type, names in expected.items()}
