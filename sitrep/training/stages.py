"""Shares one job's time, checkpoint and progress among the stages of a training."""

import time
from collections.abc import Mapping
from dataclasses import replace

from accelerate import PartialState
from accelerate.utils import broadcast_object_list
from torch import accelerator

from sitrep.training.job import Job, Outcome, Progress
from sitrep.training.loop import Loop

_LEAST_MINUTES = 1e-4  # a stage always takes a step


class Stages:
    """A stage gets its share of the time that is left, so what one saves goes to the later ones."""

    def __init__(self, job: Job, shares: Mapping[str, float]) -> None:
        self.job, self._shares, self._total = job, dict(shares), sum(shares.values())
        self._started = time.monotonic()
        self._outcomes: list[Outcome] = []
        self._span = (0.0, 0.0)
        self.is_main = PartialState(cpu=not accelerator.is_available()).is_main_process
        self.notes: list[str] = []

    def seconds(self) -> float:
        """The main process's clock: the others must come to the same decisions."""
        return broadcast_object_list([time.monotonic() - self._started])[0]

    def begin(self, name: str) -> Job:
        """Begin this stage. Those before it are over, or skipped."""
        for earlier in list(self._shares)[: list(self._shares).index(name)]:
            del self._shares[earlier]
        share, left = self._shares[name], sum(self._shares.values())
        self._span = (1 - left / self._total, share / self._total)
        minutes = max(_LEAST_MINUTES, (self.job.minutes - self.seconds() / 60) * share / left)
        path = self.job.checkpoint
        own = path.with_name(f"{path.stem}-{name}{path.suffix}") if path else None
        return replace(self.job, minutes=minutes, checkpoint=own)

    def run(self, loop: Loop) -> None:
        steps = sum(outcome.steps for outcome in self._outcomes)
        for at in loop:
            share, seconds = (
                self._span[0] + self._span[1] * at.share,
                time.monotonic() - self._started,
            )
            self.job.on_progress(Progress(steps + at.step, share, seconds, at.loss, at.dev_loss))
        self._outcomes.append(loop.outcome)
        loop.accelerator.free_memory()

    def outcome(self) -> Outcome:
        """The dev loss is the sum of the stages'."""
        outcomes = self._outcomes
        losses = [outcome.dev_loss for outcome in outcomes if outcome.dev_loss is not None]
        return Outcome(
            steps=sum(outcome.steps for outcome in outcomes),
            seconds=time.monotonic() - self._started,
            ended_by="time" if any(o.ended_by == "time" for o in outcomes) else "steps",
            dev_loss=sum(losses) if losses else None,
            resumed_at=sum(outcome.resumed_at for outcome in outcomes),
            notes=tuple(self.notes),
        )
