"""The one training loop: device, precision, batches, time budget, early stopping, resuming."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from random import Random
from typing import Generic, Protocol, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from sitrep.interface.errors import SitrepError
from sitrep.training.batches import bucketed
from sitrep.training.checkpoint import (
    Position,
    Weights,
    load_checkpoint,
    save_checkpoint,
    set_weights,
    weights_of,
)
from sitrep.training.device import best_device, uses_bf16
from sitrep.training.job import Job, Outcome, Progress
from sitrep.training.optimizers import make_optimizers
from sitrep.training.settings import Schedule

log = logging.getLogger(__name__)

OVERALL = ""


class Batchable(Protocol):
    """`count` examples that are batched together, with `weight` terms in the loss."""

    @property
    def length(self) -> int: ...
    @property
    def count(self) -> int: ...
    @property
    def weight(self) -> int: ...
    @property
    def slice(self) -> str: ...


T = TypeVar("T", bound=Batchable)


class Loop(Generic[T]):
    """Iterate to train. Afterwards the model holds the weights with the lowest dev loss.

    `model(**collate(items, random))` is the summed loss; `random` is None on dev. Every step is
    seeded by its number, so a resumed training repeats an uninterrupted one.
    """

    def __init__(
        self,
        model: nn.Module,
        train: Sequence[T],
        dev: Sequence[T],
        collate: Callable[[Sequence[T], Random | None], dict[str, Tensor]],
        schedule: Schedule,
        job: Job,
    ) -> None:
        self.accelerator = Accelerator(cpu=best_device().type == "cpu")
        self.model = model.to(self.accelerator.device)
        self._train, self._dev, self._collate = train, dev, collate
        self._schedule, self._job = schedule, job
        self._bf16 = uses_bf16(schedule.precision, self.accelerator.device)
        self._optimizers = make_optimizers(model, schedule, self._bf16)
        self._parts = schedule.accumulation
        steps = schedule.steps or max(schedule.epochs * len(self._batches(0)), schedule.min_steps)
        self._steps, self._seconds = math.ceil(steps * job.effort), 60 * job.minutes * job.effort
        self._checks = max(min(2, schedule.checks), round(schedule.checks * job.effort))
        self._at = Position()
        self._kept: dict[int, Weights] = {}
        if job.checkpoint and (stored := load_checkpoint(job.checkpoint, self._optimizers)):
            self._at, self._kept = stored
            set_weights(model, self._kept[self._at.step])
            log.info("Resuming from the checkpoint at step %d.", self._at.step)
        self._resumed_at = self._at.step
        self._parallel = self.accelerator.prepare(model)

    def __iter__(self) -> Iterator[Progress]:
        at, schedule = self._at, self._schedule
        started = time.monotonic() - at.seconds
        next_save = time.monotonic() + schedule.checkpoint_seconds
        batches = self._batches(at.epoch)
        while not self._ended_by():
            if at.batch == len(batches):
                at.epoch, at.batch = at.epoch + 1, 0
                batches = self._batches(at.epoch)
            loss = self._update([self._train[index] for index in batches[at.batch]])
            at.step, at.batch = at.step + 1, at.batch + 1
            # Processes must agree on the time, or one would stop while the others wait for it.
            at.seconds = self._mean(time.monotonic() - started)
            due = int(self._share() * self._checks) > at.checks
            dev_loss = self._check() if due and self._dev else None
            if time.monotonic() >= next_save:
                began = time.monotonic()
                self._save()
                took = time.monotonic() - began
                next_save = began + max(schedule.checkpoint_seconds, 20 * took)
            yield Progress(at.step, self._share(), at.seconds, loss, dev_loss)
        if OVERALL in at.best:
            set_weights(self.model, self._kept[at.best[OVERALL][1]])
        self.model.eval()

    @property
    def outcome(self) -> Outcome:
        at = self._at
        dev_loss = at.best[OVERALL][0] if at.best else None
        return Outcome(at.step, at.seconds, self._ended_by(), dev_loss, self._resumed_at)

    def best_weights(self) -> Iterator[tuple[list[str], Weights]]:
        """Each checkpoint that is best on some slice of dev, with those slices."""
        for step, weights in self._kept.items():
            if slices := [name for name, (_, at) in self._at.best.items() if at == step]:
                yield slices, weights

    def _batches(self, epoch: int) -> list[list[int]]:
        lengths, counts = [i.length for i in self._train], [i.count for i in self._train]
        return bucketed(lengths, counts, self._schedule.batch_size, f"{self._job.seed}/{epoch}")

    def _share(self) -> float:
        return min(1.0, max(self._at.step / self._steps, self._at.seconds / self._seconds))

    def _ended_by(self) -> str:
        if self._at.step >= self._steps:
            return "steps"
        if self._share() >= 1:
            return "time"
        patience = self._schedule.patience or math.inf
        return "patience" if self._at.checks_without_gain >= patience else ""

    def _rate(self) -> float:
        """A short training has no time to mend what the full rate would upset."""
        schedule, effort = self._schedule, self._job.effort
        warm = min(1.0, (self._at.step + 1) / (schedule.warmup_steps * effort + 1))
        return effort**0.5 * warm * min(1.0, (1 - self._share()) / max(schedule.decay_share, 1e-9))

    def _update(self, items: list[T]) -> float:
        loss = self._mean(self._gradients(items))
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        if not math.isfinite(loss + norm.item()):
            raise SitrepError(
                f"The loss is not finite at step {self._at.step + 1}. Lower `learning_rate`."
            )
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * self._rate()
            optimizer.step()
        return loss

    def _gradients(self, items: list[T]) -> float:
        while True:
            try:
                return self._accumulate(items)
            except torch.OutOfMemoryError as error:
                # Other processes are already waiting in the backward pass, so only one can retry.
                if self._parts >= len(items) or self.accelerator.num_processes > 1:
                    raise SitrepError(
                        "The device is out of memory. Raise `accumulation`, lower "
                        "`max_source_tokens`, or use a smaller model."
                    ) from error
            self._parts *= 2
            log.warning("Out of memory: each batch now runs in %d parts.", self._parts)

    def _accumulate(self, items: list[T]) -> float:
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        random = Random(f"{self._job.seed}/{self._at.step}/{rank}")
        torch.manual_seed(random.getrandbits(63))
        self.model.train()
        self.model.zero_grad()
        mine = items[rank::processes]
        # A process with no item still has to take part in the backward pass.
        scale = processes / sum(item.weight for item in items) if mine else 0.0
        parts = [
            part for i in range(self._parts) if (part := (mine or items[:1])[i :: self._parts])
        ]
        total = 0.0
        for part in parts:
            last = part is parts[-1]
            with nullcontext() if last else self.accelerator.no_sync(self._parallel):
                loss = self._loss(self._parallel, part, random) * scale
                self.accelerator.backward(loss)
            total += loss.item()
        return total

    def _loss(self, model: nn.Module, items: Sequence[T], random: Random | None) -> Tensor:
        device = self.accelerator.device
        batch = {name: part.to(device) for name, part in self._collate(items, random).items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=self._bf16):
            return model(**batch)

    @torch.no_grad()
    def _check(self) -> float:
        at = self._at
        at.checks = int(self._share() * self._checks)
        at.checks_without_gain += 1
        losses = self._dev_losses()
        for name, loss in losses.items():
            if name not in at.best or loss < at.best[name][0]:
                at.best[name] = (loss, at.step)
        if at.best[OVERALL][1] == at.step:
            at.checks_without_gain = 0
        steps = {step for _, step in at.best.values()}
        self._kept = {s: weights_of(self.model) if s == at.step else self._kept[s] for s in steps}
        return losses[OVERALL]

    def _dev_losses(self) -> dict[str, float]:
        self.model.eval()
        slices = defaultdict(list)
        for item in sorted(self._dev, key=lambda item: item.length):
            slices[item.slice].append(item)
        size = max(1, self._schedule.batch_size // self._parts)
        sums: dict[str, float] = defaultdict(float)
        weights: dict[str, int] = defaultdict(int)
        for name, items in slices.items():
            batches = (items[start : start + size] for start in range(0, len(items), size))
            loss = self._mean(sum(self._loss(self.model, b, None).item() for b in batches))
            for key in {name, OVERALL}:
                sums[key] += loss
                weights[key] += sum(item.weight for item in items)
        return {name: sums[name] / weights[name] for name in sums}

    def _mean(self, value: float) -> float:
        if self.accelerator.num_processes == 1:
            return value
        tensor = torch.tensor(value, device=self.accelerator.device)
        return self.accelerator.gather(tensor[None]).mean().item()

    def _save(self) -> None:
        if self._job.checkpoint and self.accelerator.is_main_process:
            weights = self._kept | {self._at.step: weights_of(self.model)}
            save_checkpoint(self._job.checkpoint, self._at, weights, self._optimizers)
