"""What the caller of `fit` decides, and what it hears back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Progress:
    step: int
    share: float
    seconds: float
    loss: float
    dev_loss: float | None = None


@dataclass(frozen=True)
class Job:
    """`minutes` bounds the training loop. `parent` is an earlier model's folder to go on from.

    `effort` is the share of the schedule, and of `minutes`, that going on from it deserves.
    """

    seed: int = 0
    minutes: float = float("inf")
    checkpoint: Path | None = None
    parent: Path | None = None
    on_progress: Callable[[Progress], None] = lambda progress: None
    effort: float = 1.0

    def going_on_from(self, parent: Path | None) -> "Job":
        """A network that cannot start from the parent has everything to learn."""
        return replace(self, parent=parent, effort=self.effort if parent else 1.0)


@dataclass(frozen=True)
class Outcome:
    """`ended_by` is `steps`, `time` or `patience`."""

    steps: int
    seconds: float
    ended_by: str
    dev_loss: float | None
    resumed_at: int = 0
    notes: tuple[str, ...] = ()
