"""Surveys the whole log of each exercise in a briefing, and keeps its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sitrep.briefing.contents import Briefing
from sitrep.briefing.overview.contents import Overview
from warehouse.outputs.briefing_inputs import News
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

STAFF_SUFFIXES = ("docx", "overview.jsonl")


@dataclass(frozen=True)
class Survey:
    """`news` has each draft's importance, and every file that was counted."""

    news: News
    overviews: tuple[Overview, ...] = ()


def take_survey(records: Records, date: str, news: News, file_ids: Sequence[str]) -> Survey:
    """Use under the `lake` lock."""
    return Survey(news)


def figures_to_keep(briefing: Briefing) -> list[dict[str, Any]]:
    return []


def write_staff_files(
    workspace: Workspace, briefing: Briefing, name: str, current: bool = True
) -> None:
    """The briefing's DOCX and the overview's figures, each with a dated copy."""
