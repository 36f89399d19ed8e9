"""A report, with the origin of each value, the verdict on each statement, and its flags."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

Ruling = Literal["proved", "contradicted", "unsupported", "unchecked"]
DOUBTED = ("contradicted", "unsupported")


@dataclass(frozen=True)
class Value:
    """`text` stands at `[start:end]` in the report. A total has no row; a row count, no field."""

    text: str
    start: int
    end: int
    field: str | None
    row: int | None
    derived: str | None = None


@dataclass(frozen=True)
class Statement:
    """The verdict on the value or word at `[start:end]`. `expected` is the right text."""

    text: str
    start: int
    end: int
    verdict: Ruling
    expression: str | None = None
    expected: str | None = None


@dataclass(frozen=True)
class Flag:
    """`subject` is the value or the field that it is about, where there is one."""

    kind: str
    message: str
    subject: str = ""

    @property
    def doubts_a_statement(self) -> bool:
        return self.kind.startswith("unsupported")


LOOSE_PROSE = Flag(
    "unusual_wording",
    "A model has worded this freely, and such texts are often false even where their values are "
    "in the table. Read it against the table.",
)


@dataclass(frozen=True)
class Report:
    """`notes` say how the report was made; `flags` say why it may be wrong.

    `written_by` is `model`, `template` or `read_out`, and "" for a text that was only checked.
    """

    text: str
    values: tuple[Value, ...] = ()
    flags: tuple[Flag, ...] = ()
    notes: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    written_by: str = ""

    def flagged(self, flag: Flag) -> Report:
        return replace(self, flags=(*self.flags, flag))

    def without_chance_proofs(self) -> Report:
        """A model that words freely puts true values into false roles, so none of its is proved."""
        if LOOSE_PROSE not in self.flags:
            return self
        own = (
            replace(one, verdict="unchecked") if one.verdict == "proved" else one
            for one in self.statements
        )
        return replace(self, statements=tuple(own))

    def count(self, *verdicts: str) -> int:
        return sum(statement.verdict in verdicts for statement in self.statements)
