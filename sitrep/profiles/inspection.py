"""What a proposal makes of a log: its columns' roles, its tables, and a few reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sitrep.checker.settings import checked_lexicon
from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.facts.roles import infer_role, named_role
from sitrep.profiles.preview import Preview, preview
from sitrep.profiles.profile import Profile
from sitrep.profiles.proposal import Proposal
from sitrep.reading.kinds import LOGS
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import Layout, read
from sitrep.writer.writer import Writer


@dataclass(frozen=True)
class Described:
    """`field` is our name for the file's `column`, or None if it is left out."""

    column: str
    field: str | None
    role: str
    part: str
    example: str


@dataclass(frozen=True)
class Inspection:
    """`sizes` are the rows of each table."""

    path: Path
    proposal: Proposal
    columns: list[Described]
    sizes: list[int]
    samples: list[tuple[Table, Report]]
    doubts: list[str]

    @property
    def shareable(self) -> Profile:
        """Known by its columns, wherever the file lies."""
        profile = self.proposal.profile.with_source(files=())
        needs = profile.needs or tuple(one.field for one in self.columns if one.field)
        return profile.model_copy(update={"needs": needs})


def inspected(path: Path, proposal: Proposal, samples: int = 3) -> Inspection:
    profile = proposal.profile
    reading = read(path, LOGS, profile.source)
    seen = preview(reading, samples)
    writer = Writer().with_templates(profile.templates)
    writer = writer.with_words(checked_lexicon(profile.words, profile.roles))
    reports = writer.write(seen.tables)
    return Inspection(
        path,
        proposal,
        list(_columns(reading.layout, proposal, seen)),
        seen.sizes,
        list(zip(seen.tables, reports, strict=True)),
        [*proposal.doubts, *_doubts(seen)],
    )


def _columns(layout: Layout, proposal: Proposal, seen: Preview) -> Iterator[Described]:
    for column, field in layout.columns.items():
        if field not in seen.cells:
            yield Described(column, field, "", "", "")
            continue
        cells = seen.cells[field]
        kind, unit, _ = named_role(proposal.profile.roles.get(field, "")) or infer_role(
            field, cells
        )
        role = f"number ({unit})" if kind == "number" and unit else kind if cells else "empty"
        part = proposal.parts.get(field, "")
        yield Described(column, field, role, "" if part == kind else part, "".join(cells[:1]))


def _doubts(seen: Preview) -> Iterator[str]:
    if seen.refused:
        yield f"{seen.refused:,} rows would be quarantined. The first is at {seen.reason}."
    if seen.too_large:
        yield (
            f"{seen.too_large:,} tables have over {MAX_TABLE_ROWS:,} rows, and would get no "
            "report. Give fewer --minutes."
        )
