"""Everything that a trained writer knows apart from its weights: `writer.json`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from sitrep.artifacts.cards import SystemCard
from sitrep.data.table import Table
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.habits import Habits
from sitrep.writer.references import StoredGuard
from sitrep.writer.style import Style
from sitrep.writer.vocabulary import PAD, Vocabulary


@dataclass(frozen=True)
class Card(SystemCard):
    """`served` names the folder of the network that has learned each report type, but templates
    write those in `templated`. With templates to fall back on, the network keeps to the `slots` of
    its reports, and to their `pairs` of neighbouring tokens, each of which is one number.

    A writer of workspace format 1 has a `guard` in place of `learned`.
    """

    system = "writer"

    encoder: TableEncoder = field(default_factory=lambda: TableEncoder(Vocabulary({}), {}, 0))
    served: dict[str, str] = field(default_factory=dict)
    beam: int = 1
    length_penalty: float = 1.0
    max_report_tokens: int = 0
    architecture: str = "t5"
    learned: Style | None = None
    slots: dict[str, tuple[int, ...]] = field(default_factory=dict)
    templated: tuple[str, ...] = ()
    pairs: dict[str, tuple[int, ...]] = field(default_factory=dict)
    guard: StoredGuard | None = None
    greedy_first: bool = False

    @property
    def writes_prose(self) -> bool:
        return self.encoder.reads_any_field

    @staticmethod
    def shape(table: Table) -> str:
        """What `slots` and `pairs` go by. A wording for several rows is not for a single one."""
        return f"{table.report_type}: {'several rows' if len(table.rows) > 1 else 'one row'}"

    def pairs_in(self, ids: Sequence[int]) -> set[int]:
        size = len(self.encoder.vocabulary.tokens)
        return {size * one + other for one, other in pairwise((PAD, *ids))}

    @cached_property
    def style(self) -> Style:
        if self.learned or not self.guard:
            return self.learned or Style()
        habits = {name: Habits(always=own) for name, own in self.guard.coverage.always.items()}
        return Style(self.guard.lexicon(), {}, habits)
