"""A written report, with the origin of each value and what a reader should check."""

from __future__ import annotations

from dataclasses import dataclass, replace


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
class Flag:
    """`subject` is the value or the field that it is about, where there is one."""

    kind: str
    message: str
    subject: str = ""


@dataclass(frozen=True)
class Report:
    """`notes` say how the report was made; `flags` say why it may be wrong."""

    text: str
    values: tuple[Value, ...] = ()
    flags: tuple[Flag, ...] = ()
    notes: tuple[str, ...] = ()

    def flagged(self, flag: Flag) -> Report:
        return replace(self, flags=(*self.flags, flag))
