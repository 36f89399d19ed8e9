"""Carries a report's traced values through the editor's changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from sitrep.facts.report import Report


class Change(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def replacement(self) -> str: ...


def edited(report: Report, text: str, changes: Sequence[Change]) -> Report:
    """Untouched values keep their cells. The checker has to judge it all anew."""
    values = []
    for value in report.values:
        if any(change.start < value.end and value.start < change.end for change in changes):
            continue
        before = [change for change in changes if change.end <= value.start]
        shift = sum(len(change.replacement) - (change.end - change.start) for change in before)
        values.append(replace(value, start=value.start + shift, end=value.end + shift))
    return replace(report, text=text, values=tuple(values), statements=())


def is_less_true(after: Report, before: Report) -> bool:
    """Whether an edit has brought a doubt or an omission, or has lost a proof of a value."""

    def unproved(report: Report) -> int:
        proved = {one.start for one in report.statements if one.verdict == "proved"}
        judged = {one.start for one in report.statements}
        return sum(value.start in judged - proved for value in report.values)

    return len(after.flags) > len(before.flags) or unproved(after) > unproved(before)
