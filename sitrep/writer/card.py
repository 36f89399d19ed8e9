"""Everything that a trained writer knows apart from its weights: `writer.json`."""

from __future__ import annotations

from dataclasses import dataclass

from sitrep.cards import SystemCard
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.guard import Guard


@dataclass(frozen=True)
class Card(SystemCard):
    """`served` names the folder that writes each report type."""

    system = "writer"

    encoder: TableEncoder
    guard: Guard
    served: dict[str, str]
    beam: int
    length_penalty: float
    max_report_tokens: int
    architecture: str = "t5"
