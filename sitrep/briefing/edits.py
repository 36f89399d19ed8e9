"""Carries a report's traced values through the editor's changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from sitrep.writer.report import Report

_OF_THE_TEXT = ("unsupported", "omission")


class Change(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def replacement(self) -> str: ...


def edited(report: Report, text: str, changes: Sequence[Change]) -> Report:
    """Untouched values keep their cells. The guard has to trace the rest, and flag it anew."""
    values = []
    for value in report.values:
        if any(change.start < value.end and value.start < change.end for change in changes):
            continue
        before = [change for change in changes if change.end <= value.start]
        shift = sum(len(change.replacement) - (change.end - change.start) for change in before)
        values.append(replace(value, start=value.start + shift, end=value.end + shift))
    flags = tuple(flag for flag in report.flags if not flag.kind.startswith(_OF_THE_TEXT))
    return Report(text, tuple(values), flags, report.notes)
