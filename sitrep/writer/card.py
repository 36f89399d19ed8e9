"""Everything that a trained writer knows apart from its weights: `writer.json`."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from sitrep.cards import SystemCard
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.habits import Habits
from sitrep.writer.references import StoredGuard
from sitrep.writer.style import Style
from sitrep.writer.vocabulary import Vocabulary


@dataclass(frozen=True)
class Card(SystemCard):
    """`served` names the folder of the network that has learned each report type, and `slots`
    the tokens that it learned for it. Templates write the types in `templated`.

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
    guard: StoredGuard | None = None

    @cached_property
    def style(self) -> Style:
        if self.learned or not self.guard:
            return self.learned or Style()
        habits = {name: Habits(always=own) for name, own in self.guard.coverage.always.items()}
        return Style(self.guard.lexicon(), {}, habits)
