"""The value guard: traces each value of a report to a cell, and flags what it cannot trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sitrep.table import Table
from sitrep.writer.alignment import Aligner
from sitrep.writer.bearings import DIRECTION
from sitrep.writer.coverage import EXPECTED_SHARE, Coverage
from sitrep.writer.mentions import Mentioned, Span, Text, find_mentions, index, values_outside
from sitrep.writer.names import Names
from sitrep.writer.report import Flag, Report


@dataclass(frozen=True)
class Guard:
    """`Guard()` checks numbers and identifiers. A learned one also checks names, omissions and,
    for the types in `checked_directions`, compass words."""

    aligner: Aligner = field(default_factory=Aligner)
    names: Names = field(default_factory=Names)
    coverage: Coverage = field(default_factory=Coverage)
    bearings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    checked_directions: tuple[str, ...] = ()

    @classmethod
    def learn(cls, reports: Sequence[Mentioned], bearings: dict[str, tuple[str, ...]]) -> Guard:
        checked = tuple(name for name in bearings if _directions_are_traced(name, reports))
        return cls(
            Aligner.learn(reports), Names.learn(reports), Coverage.learn(reports), bearings, checked
        )

    def check(self, report: Report, table: Table) -> Report:
        """Add the values and flags that the text holds beyond those `report` already lists."""
        text = Text(report.text)
        known = index(table, self.bearings.get(table.report_type, ()))
        values = [value for value in report.values if text.is_whole(value.start, value.end)]
        taken = [(value.start, value.end) for value in values]
        found = Mentioned(table, report.text, find_mentions(text, known, taken))
        for mention in found.mentions:
            if value := self.aligner.choose(found, mention).value(table):
                spelled = report.text[mention.start : mention.end]
                values.append(replace(value, text=spelled, start=mention.start, end=mention.end))
        names = self.names.foreign(text, table, taken + found.spans)
        # A value inside a foreign name is a coincidence: the 2 of 2대대 is no count.
        values = [v for v in values if not any(a <= v.start and v.end <= b for a, b in names)]
        spoken_of = self.coverage.spoken_of(found) | {value.field for value in values}
        flags = (
            *report.flags,
            *(_unsupported("name", report.text[start:end]) for start, end in names),
            *self._untraced(table, report.text, taken + found.spans + names),
            *(
                Flag("omission", f"Reports of this type give {name}, and this one does not.", name)
                for name in self.coverage.omitted(table, spoken_of)
            ),
        )
        values.sort(key=lambda value: value.start)
        return replace(report, values=tuple(values), flags=tuple(dict.fromkeys(flags)))

    def _untraced(self, table: Table, text: str, spans: Sequence[Span]) -> Iterator[Flag]:
        for match in values_outside(text, spans):
            yield _unsupported("identifier" if match["identifier"] else "number", match[0])
        if table.report_type in self.checked_directions:
            for match in values_outside(text, spans, DIRECTION):
                yield _unsupported("direction", match[0])


def _unsupported(what: str, text: str) -> Flag:
    message = f"The {what} {text} is neither in nor derived from a cell."
    return Flag(f"unsupported_{what}", message, text)


def _directions_are_traced(report_type: str, reports: Sequence[Mentioned]) -> bool:
    """False where reports also give directions that no heading explains."""
    traced = [
        not any(values_outside(report.text, report.spans, DIRECTION))
        for report in reports
        if report.table.report_type == report_type
    ]
    return sum(traced) >= EXPECTED_SHARE * len(traced)
