"""The settings that say how one simulator's files are read."""

from __future__ import annotations

import re
from datetime import date, time
from pathlib import Path
from typing import Literal, Self
from unicodedata import normalize

from pydantic import Field, field_validator, model_validator

from sitrep.interface.options import Options

FieldType = Literal["text", "number", "time", "date"]
EACH_FILE = "{file}"


class FieldRule(Options):
    """How one field is read, and what is expected of its cells."""

    type: FieldType | None = Field(
        default=None,
        description="Read any usual spelling of a number, time or date; text: keep as typed.",
    )
    round: int | None = Field(
        default=None, ge=0, le=15, description="Decimals to show, rounded half up."
    )
    min: float | None = Field(
        default=None, allow_inf_nan=False, description="The lowest value expected."
    )
    max: float | None = Field(
        default=None, allow_inf_nan=False, description="The highest value expected."
    )
    one_of: tuple[str, ...] | None = Field(
        default=None, min_length=1, description="The only values expected."
    )
    pattern: str | None = Field(
        default=None, description="A regular expression that cells must match."
    )
    required: bool = Field(default=False, description="Whether every row must fill this field.")
    missing: tuple[str, ...] = Field(
        default=(), description="Further cells that stand for no value, such as 999."
    )
    start: str | None = Field(
        default=None,
        min_length=1,
        description='What the times count from: a time, "epoch", or a value in the XML\'s head.',
    )
    counts: Literal["milliseconds", "seconds", "minutes", "hours"] | None = Field(
        default=None, description="What a time counts. With seconds, 12:30 is minutes and seconds."
    )

    @property
    def read_as(self) -> FieldType | None:
        """The declared type, or the one that the other settings imply."""
        numeric = any(value is not None for value in (self.round, self.min, self.max))
        return "number" if numeric else "time" if self.start or self.counts else self.type

    @field_validator("start", mode="before")
    @classmethod
    def _as_text(cls, start: object) -> object:
        """TOML reads a time without quotes as an object."""
        return start.isoformat() if isinstance(start, date | time) else start

    @field_validator("one_of", "missing", mode="before")
    @classmethod
    def _spell_like_cells(cls, values: object) -> object:
        if isinstance(values, list | tuple):
            return tuple(normalize("NFC", str(value)).strip() for value in values)
        return values

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if (self.start or self.counts) and (
            self.read_as != "time" or self.type not in (None, "time")
        ):
            raise ValueError("start and counts are for times, not for numbers, dates or text")
        if self.type not in (None, self.read_as):
            raise ValueError(f'min, max and round are for numbers, but type is "{self.type}"')
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min ({self.min:g}) is above max ({self.max:g})")
        return self


class Grouping(Options):
    """Which rows form one table, in a log that has no report_id."""

    by: tuple[str, ...] = Field(
        default=(), description="The columns that name an entity, such as a ship."
    )
    time: str | None = Field(default=None, description="The column that is cut into fixed windows.")
    date: str | None = Field(
        default=None, description="The column with the day of a time of day. Detected if unset."
    )
    minutes: int = Field(default=10, gt=0, le=366 * 24 * 60, description="The length of a window.")

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.by, self.time, self.date)))

    @field_validator("by", mode="before")
    @classmethod
    def _one_or_many(cls, names: object) -> object:
        return (names,) if isinstance(names, str) else names

    @model_validator(mode="after")
    def _groups_by_something(self) -> Self:
        if not self.by and self.time is None:
            raise ValueError("group needs by, time or both")
        if self.time is None and self.minutes != type(self).model_fields["minutes"].default:
            raise ValueError("group.minutes needs group.time")
        return self


class Source(Options):
    """One simulator's files. Every setting but `rename` names columns as they are after it."""

    files: tuple[str, ...] = Field(default=(), description="Glob patterns for this source's files.")
    encoding: str | None = Field(default=None, description="Such as cp949. Detected if unset.")
    delimiter: str | None = Field(
        default=None, description="The cell separator. Detected if unset."
    )
    header_line: int | None = Field(
        default=None,
        ge=1,
        le=100_000,
        description="The line of the column names. Detected if unset.",
    )
    short_rows: bool = Field(
        default=False, description="Take the cells that a row lacks at its end as empty."
    )
    sheet: str | None = Field(default=None, description="The sheet to read in a workbook.")
    record: str | None = Field(
        default=None, min_length=1, description="The XML element that is a row. Detected if unset."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        default=None, description="How to read a date such as 03/04/2026."
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark of fields declared as numbers."
    )
    rename: dict[str, str] = Field(
        default={}, description="The file's column names, and ours for them."
    )
    pick: tuple[str, ...] = Field(default=(), description="The only fields to keep, in this order.")
    drop: tuple[str, ...] = Field(default=(), description="Columns to leave out.")
    report_type: str | None = Field(
        default=None, min_length=1, description="The type of every row."
    )
    exercise_id: str | None = Field(
        default=None,
        min_length=1,
        description="The exercise of every row. {file} stands for the file's name.",
    )
    group: Grouping | None = Field(
        default=None, description="Form tables by entity and time window."
    )
    fields: dict[str, FieldRule] = Field(
        default={}, description="Types and expectations, by field."
    )

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that these settings ask for."""
        grouped = self.group.columns if self.group else ()
        return (*self.fields, *self.pick, *grouped, *self.rename)

    def for_file(self, path: Path) -> Source:
        """With the file's name, less its endings, where the exercise asks for it."""
        if EACH_FILE not in (self.exercise_id or ""):
            return self
        name = re.sub(r"(?<=.)(?:\.[A-Za-z]\w{1,6}){1,2}$", "", path.name)
        exercise = (self.exercise_id or "").replace(EACH_FILE, name)
        return self.model_copy(update={"exercise_id": exercise})

    @field_validator("files", "pick", "drop", mode="before")
    @classmethod
    def _one_or_many(cls, names: object) -> object:
        return (names,) if isinstance(names, str) else names

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode("utf-8" if encoding is None else encoding)
        except LookupError as error:
            raise ValueError(f"{encoding} is not an encoding; try utf-8 or cp949") from error
        return encoding

    @field_validator("delimiter")
    @classmethod
    def _is_one_character(cls, delimiter: str | None) -> str | None:
        if delimiter in ("tab", "\\t"):
            return "\t"
        if delimiter is not None and not (
            len(delimiter) == 1 and delimiter.isascii() and delimiter not in '"\r\n\0'
        ):
            raise ValueError('must be one ASCII character other than a quote, or "tab"')
        return delimiter

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if both := sorted(set(self.pick) & set(self.drop)):
            raise ValueError(f"{both[0]} is in both pick and drop")
        if not all(name.strip() for name in self.rename.values()):
            raise ValueError("rename gives an empty name; use drop to leave a column out")
        return self
