"""What a briefing holds."""

from dataclasses import dataclass, field
from typing import Literal

from sitrep.briefing.overview.contents import Importance, Overview
from sitrep.data.corrections import CorrectionState
from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.verifier.verdict import Check

Key = tuple[str, str, str]  # source, exercise and report_id
Author = Literal["writer", "read_out", "analyst"]
SYSTEMS = ("writer", "editor", "checker", "verifier", "retriever", "summarizer")


@dataclass(frozen=True)
class Item:
    """A table with its report. `draft` is the writer's text, where it has been changed since.

    `roles` are those that the checker gave the fields, where it did not infer them.
    """

    source: str
    table: Table
    report: Report
    author: Author
    draft: str = ""
    checks: tuple[Check, ...] = ()
    importance: Importance = field(default_factory=Importance)
    roles: dict[str, str] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return self.source, self.table.exercise_id, self.table.report_id

    @property
    def concerns(self) -> tuple[str, ...]:
        """The kinds of reason for a person to look at it."""
        refuted = ["refuted" for check in self.checks if check.label == "refuted"]
        return tuple(dict.fromkeys((*(flag.kind for flag in self.report.flags), *refuted)))


@dataclass(frozen=True)
class Summary:
    """`chosen` are places in the briefing's items; `repeated` counts those that say nothing new.

    A chosen report may stand for others that are `folded` into it, or for one that it `corrects`.
    `withheld` would have been chosen, but need a look.
    """

    exercise_id: str
    reports: int
    flagged: int
    chosen: tuple[int, ...]
    repeated: int = 0
    folded: dict[int, tuple[int, ...]] = field(default_factory=dict)
    corrects: dict[int, int] = field(default_factory=dict)
    withheld: tuple[int, ...] = ()


@dataclass(frozen=True)
class Notice:
    """A line of the banner. `kind` names its label. `sentence` stands in where there is none.

    `detail` is the cause as it was recorded, and `command` what to run next. `reports` are the
    first of those that it bears on, and `count` is how many rows or reports it is about.
    """

    kind: str
    subject: str = ""
    detail: str = ""
    command: str = ""
    reports: tuple[Key, ...] = ()
    count: int = 0
    sentence: str = ""


@dataclass(frozen=True)
class Correction:
    """`report` is checked against its table, if it `is_placed` with one. `other` wrote what it
    clashes with or was replaced by. It `is_listed` if it waits, or changed since the last page."""

    correction_id: str
    key: Key
    state: CorrectionState
    report: Report
    author: str = ""
    written: str = ""
    other: str = ""
    decided_by: str = ""
    file: str = ""
    is_placed: bool = True
    is_listed: bool = True


@dataclass(frozen=True)
class Corrections:
    """`earlier` are the corrected reports that are not among the day's own. `received` has the
    state of each recent correction and decision, by which a browser knows that its work came."""

    entries: tuple[Correction, ...] = ()
    earlier: tuple[Item, ...] = ()
    received: dict[str, str] = field(default_factory=dict)
    left_out: int = 0


@dataclass(frozen=True)
class Contents:
    """`models` names the release behind each system that has one."""

    items: tuple[Item, ...] = ()
    summaries: tuple[Summary, ...] = ()
    models: dict[str, str] = field(default_factory=dict)
    failures: tuple[Notice, ...] = ()
    seconds: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Briefing:
    """`name` is that of its dated copy. It has what came after `since` in the records.
    `workspace` keeps one workspace's work apart from another's in a browser."""

    date: str
    contents: Contents
    notices: tuple[Notice, ...] = ()
    synthetic: bool = False
    overviews: tuple[Overview, ...] = ()
    corrections: Corrections = field(default_factory=Corrections)
    type_names: dict[str, str] = field(default_factory=dict)
    name: str = ""
    since: int = 0
    workspace: str = ""

    @property
    def edition(self) -> str:
        """Changes when a page has other reports to offer."""
        return f"{self.name}:{len(self.contents.items)}"
