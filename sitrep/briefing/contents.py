"""What a briefing holds."""

from dataclasses import dataclass, field
from typing import Literal

from sitrep.briefing.overview.contents import Importance, Overview
from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.verifier.verdict import Check

Author = Literal["writer", "read_out", "analyst"]
SYSTEMS = ("writer", "editor", "checker", "verifier", "retriever", "summarizer")


@dataclass(frozen=True)
class Item:
    """A table with its report. `draft` is the writer's text, where it has been changed since."""

    source: str
    table: Table
    report: Report
    author: Author
    draft: str = ""
    checks: tuple[Check, ...] = ()
    importance: Importance = field(default_factory=Importance)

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
    """A line of the banner. `kind` names its label; `detail` is the cause, as it was recorded."""

    kind: str
    subject: str = ""
    detail: str = ""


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
    date: str
    contents: Contents
    notices: tuple[Notice, ...] = ()
    synthetic: bool = False
    overviews: tuple[Overview, ...] = ()
