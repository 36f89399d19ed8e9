"""Decides which cell a mention repeats when several hold the same text.

A count of 3 and a table of 3 rows look alike in one report. Across reports, the true reference is
the one that fits every time the same words surround the value, and the others fit by chance.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sitrep.writer.mentions import Mention, Mentioned
from sitrep.writer.references import Reference

_FEWEST_SIGHTINGS = 3


@dataclass(frozen=True)
class Aligner:
    """`fit_rates[context][reference]`: how often the reference fitted a mention there."""

    fit_rates: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def learn(cls, reports: Iterable[Mentioned]) -> Aligner:
        seen: Counter[str] = Counter()
        fits: dict[str, Counter[Reference]] = defaultdict(Counter)
        for report in reports:
            for mention in report.mentions:
                for context in _contexts(report, mention):
                    seen[context] += 1
                    fits[context].update(mention.candidates)
        return cls(
            {
                context: {_key(ref): round(n / sightings, 3) for ref, n in fits[context].items()}
                for context, sightings in seen.items()
                if sightings >= _FEWEST_SIGHTINGS
            }
        )

    def choose(self, report: Mentioned, mention: Mention) -> Reference:
        if len(mention.candidates) == 1:
            return mention.candidates[0]
        rates = [self.fit_rates.get(at, {}) for at in _contexts(report, mention)]
        # max keeps the first of equals, and candidates come plainest first.
        return max(mention.candidates, key=lambda ref: sum(at.get(_key(ref), 0) for at in rates))


def _key(reference: Reference) -> str:
    return "\t".join(reference)


def _contexts(report: Mentioned, mention: Mention) -> tuple[str, ...]:
    report_type, text = report.table.report_type, report.text
    before = re.sub(r"\d+", "0", text[max(0, mention.start - 12) : mention.start])[-4:]
    after = re.sub(r"\d+", "0", text[mention.end : mention.end + 40])
    return (
        report_type,
        f"{report_type}\t{before}\t",
        f"{report_type}\t\t{after[:2]}",
        f"{report_type}\t{before}\t{after[:12]}",
    )
