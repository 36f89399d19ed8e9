"""A checked report as sentences, and what the checker's statements make of each."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar
from unicodedata import combining, is_normalized, normalize

from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Report, Statement, Value
from sitrep.text.sentences import sentence_spans
from sitrep.verifier.verdict import Check, Fact

Span = tuple[int, int]
T = TypeVar("T", Statement, Value)


@dataclass(frozen=True, eq=False)
class Sentence:
    """It stands at `[start:end]` in its report. Its statements keep the report's offsets."""

    table: Table
    text: str
    start: int
    end: int
    statements: tuple[Statement, ...]
    facts: tuple[Fact, ...]

    def having(self, *verdicts: str) -> list[Statement]:
        return [one for one in self.statements if one.verdict in verdicts]

    def check(self) -> Check:
        """By the table alone."""
        untold = Check(self.start, self.end, "not_enough_info", 0.0, self.facts)
        if doubted := self.having(*DOUBTED):
            span = max(self.start, doubted[0].start), min(self.end, doubted[0].end)
            note = " ".join(map(_doubt, doubted))
            return replace(untold, label="refuted", confidence=1.0, doubted=span, note=note)
        if self.having("unchecked") or not self.having("proved"):
            what = "all of this" if self.having("proved") else "this"
            return replace(untold, note=f"The table cannot tell {what}.")
        return replace(untold, label="supported", confidence=1.0)


def sentences_of(table: Table, report: Report, whole: bool = False) -> list[Sentence]:
    """With `whole`, the report is taken as one sentence."""
    spans = [(0, len(report.text))] if whole else sentence_spans(report.text)
    statements, values = _dealt(report.statements, spans), _dealt(report.values, spans)
    facts = (tuple(dict.fromkeys(_fact(table, value) for value in own)) for own in values)
    return [
        Sentence(table, report.text[start:end], start, end, tuple(own), given)
        for (start, end), own, given in zip(spans, statements, facts, strict=True)
    ]


def placed_in(text: str, checks: Sequence[Check]) -> list[Check]:
    """The checker counts composed characters. These checks count those of `text` as it is."""
    if is_normalized("NFC", text):
        return list(checks)
    places: list[int] = []
    start = 0
    for at in range(1, len(text) + 1):
        if at == len(text) or not _joins(text[start:at], text[at]):
            places += [start] * len(normalize("NFC", text[start:at]))
            start = at
    places.append(len(text))
    return [
        replace(
            one,
            start=places[one.start],
            end=places[one.end],
            doubted=one.doubted and (places[one.doubted[0]], places[one.doubted[1]]),
        )
        for one in checks
    ]


def _joins(letters: str, letter: str) -> bool:
    if combining(letter):
        return True
    return normalize("NFC", letters + letter) != normalize("NFC", letters) + normalize(
        "NFC", letter
    )


def _dealt(parts: Sequence[T], spans: Sequence[Span]) -> list[list[T]]:
    """For each span, the parts that overlap it."""
    ends = [end for _, end in spans]
    dealt: list[list[T]] = [[] for _ in spans]
    for part in parts:
        at = bisect_right(ends, part.start)
        while at < len(spans) and spans[at][0] < part.end:
            dealt[at].append(part)
            at += 1
    return dealt


def _fact(table: Table, value: Value) -> Fact:
    if value.row is None or value.field not in table.fields:
        return Fact(value.field, value.row, value.text)
    return Fact(value.field, value.row, table.rows[value.row][table.fields.index(value.field)])


def _doubt(statement: Statement) -> str:
    instead = f": the table gives {statement.expected}" if statement.expected else ""
    return f"{statement.text} is {statement.verdict}{instead}."
