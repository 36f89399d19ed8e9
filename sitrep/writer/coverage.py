"""Which of a table's fields a report speaks of, and which it is expected to."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import sqrt

from sitrep.table import Table
from sitrep.writer.mentions import Mentioned, fold

# A field is expected where this share of at least this many reports speak of it.
EXPECTED_SHARE, _FEWEST_REPORTS = 0.95, 20
# A cue comes with its field this surely, and correlates with it at least this much.
_CUE_PRECISION, _CUE_CORRELATION = 0.97, 0.1


@dataclass(frozen=True)
class Coverage:
    """A report speaks of a field by giving its value or by a cue: `kid-friendly` for a cell `yes`.

    `cues[type][word]` is the field that the word stands for. `always` are the fields that no
    training table of the type lacked.
    """

    cues: dict[str, dict[str, str]] = field(default_factory=dict)
    expected: dict[str, tuple[str, ...]] = field(default_factory=dict)
    always: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def learn(cls, reports: Sequence[Mentioned]) -> Coverage:
        by_type = defaultdict(list)
        for report in reports:
            by_type[report.table.report_type].append(report)
        cued = cls({name: _learn_cues(own) for name, own in by_type.items()})
        expected = {name: cued._expected(own) for name, own in by_type.items()}
        return replace(cued, expected=expected, always={n: _always(o) for n, o in by_type.items()})

    def spoken_of(self, report: Mentioned) -> set[str]:
        cues = self.cues.get(report.table.report_type, {})
        fields = {ref.field for mention in report.mentions for ref in mention.candidates}
        fields |= {cues[word] for word in _other_words(report) if word in cues}
        return fields & set(report.table.fields)

    def omitted(self, table: Table, spoken_of: Iterable[str | None]) -> list[str]:
        expected = self.expected.get(table.report_type, ())
        return [name for name in expected if name not in spoken_of and any(table.column(name))]

    def lacking(self, table: Table) -> list[str]:
        return [
            name for name in self.always.get(table.report_type, ()) if not any(table.column(name))
        ]

    def fullest(self, alternatives: Sequence[Mentioned]) -> list[Mentioned]:
        """Those of a table's reports that speak of the most fields."""
        counts = [len(self.spoken_of(report)) for report in alternatives]
        return [report for report, n in zip(alternatives, counts, strict=True) if n == max(counts)]

    def _expected(self, reports: Sequence[Mentioned]) -> tuple[str, ...]:
        present = Counter(name for report in reports for name in report.table.fields)
        spoken = Counter(name for report in reports for name in self.spoken_of(report))
        return tuple(
            name
            for name, count in present.items()
            if count >= _FEWEST_REPORTS and spoken[name] >= EXPECTED_SHARE * count
        )


def _always(reports: Sequence[Mentioned]) -> tuple[str, ...]:
    present = Counter(name for report in reports for name in report.table.fields)
    return tuple(
        name for name, count in present.items() if count == len(reports) >= _FEWEST_REPORTS
    )


def _other_words(report: Mentioned) -> set[str]:
    text = fold(report.text)
    for mention in reversed(report.mentions):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    return set(re.findall(r"[^\W\d]{2,}", text))


def _learn_cues(reports: Sequence[Mentioned]) -> dict[str, str]:
    """Only a field that reports give in other words needs a cue. The words around a quoted value
    are none: they may stand there with the wrong value, or none."""
    present = Counter(name for report in reports for name in report.table.fields)
    quoted = Counter(name for report in reports for name in Coverage().spoken_of(report))
    seen: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for report in reports:
        for word in _other_words(report):
            seen[word] += 1
            together[word].update(report.table.fields)
    total, cues = len(reports), {}
    for word, count in sorted(seen.items()):
        phi = {
            name: (both * total - count * present[name])
            / sqrt(count * (total - count) * present[name] * (total - present[name]))
            for name, both in together[word].items()
            if _FEWEST_REPORTS <= count < total and present[name] < total
        }
        if phi:
            name = max(phi, key=phi.__getitem__)
            sure = together[word][name] >= _CUE_PRECISION * count and phi[name] >= _CUE_CORRELATION
            if sure and quoted[name] < EXPECTED_SHARE * present[name]:
                cues[word] = name
    return cues
