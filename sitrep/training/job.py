"""What the caller of `fit` decides, and what it hears back."""

from collections.abc import Callable
from dataclasses import dataclass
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
    """`minutes` bounds the training loop. `parent` is an earlier model's folder to go on from."""

    seed: int = 0
    minutes: float = float("inf")
    checkpoint: Path | None = None
    parent: Path | None = None
    on_progress: Callable[[Progress], None] = lambda progress: None


@dataclass(frozen=True)
class Outcome:
    """`ended_by` is `steps`, `time` or `patience`."""

    steps: int
    seconds: float
    ended_by: str
    dev_loss: float | None
    resumed_at: int = 0
    notes: tuple[str, ...] = ()
