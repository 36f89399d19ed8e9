"""The names that training tables hold, so that one of them in the wrong report is noticed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sitrep.table import Table
from sitrep.writer.mentions import Mentioned, Span, Text, fold

_LONGEST = 60
# A cell's text is a common word, not a name, where reports use it this often with no such cell.
_COMMON_SHARE = 0.1


@dataclass(frozen=True)
class Names:
    """`common[type]` are those of `known` that reports of the type use as ordinary words."""

    known: tuple[str, ...] = ()
    common: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def learn(cls, reports: Sequence[Mentioned]) -> Names:
        cells = {cell for report in reports for row in report.table.rows for cell in row}
        names = cls(tuple(sorted(filter(_could_be_name, cells))))
        traced: Counter[tuple[str, str]] = Counter()
        foreign: Counter[tuple[str, str]] = Counter()
        for report in reports:
            kind, text = report.table.report_type, Text(report.text)
            traced.update((kind, text.folded[start:end]) for start, end in report.spans)
            found = names.foreign(text, report.table, report.spans)
            foreign.update((kind, text.folded[start:end]) for start, end in found)
        common = defaultdict(list)
        for (kind, name), count in sorted(foreign.items()):
            if count > 1 and count > _COMMON_SHARE * (count + traced[kind, name]):
                common[kind].append(name)
        return replace(names, common={kind: tuple(words) for kind, words in common.items()})

    @cached_property
    def _by_opening(self) -> dict[str, list[tuple[str, str]]]:
        names = defaultdict(list)
        for name in self.known:
            names[fold(name[:2])].append((name, fold(name)))
        return names

    def foreign(self, text: Text, table: Table, traced: Sequence[Span]) -> list[Span]:
        """Where the text has a name that no cell of this table holds; the longest at each place."""
        own = fold("\n".join(cell for row in table.rows for cell in row))
        common = self.common.get(table.report_type, ())
        openings = {text.folded[at : at + 2] for at in range(len(text.folded))}
        found = [
            (start, end)
            for opening in openings & self._by_opening.keys()
            for name, folded in self._by_opening[opening]
            if folded in text.folded and folded not in common
            for start, end in text.find(name)
            if not any(a <= start and end <= b for a, b in traced)
            and not (folded in own and any(Text(own).find(folded)))
        ]
        kept: list[Span] = []
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not kept or kept[-1][1] <= start:
                kept.append((start, end))
        return kept


def _could_be_name(cell: str) -> bool:
    return len(cell) <= _LONGEST and len(re.findall(r"[^\W\d_]", cell)) >= 2
