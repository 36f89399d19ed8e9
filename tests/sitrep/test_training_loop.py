from dataclasses import dataclass
from itertools import islice

import pytest
import torch
from torch import nn

from sitrep.interface.errors import SitrepError
from sitrep.training.batches import bucketed
from sitrep.training.job import Job
from sitrep.training.loop import Loop
from sitrep.training.settings import Schedule


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    slice: str = ""
    length = count = weight = 1


class Regression(nn.Module):
    def __init__(self, dropout=0.1, most=1000):
        super().__init__()
        torch.manual_seed(0)
        self.layers = nn.Sequential(
            nn.Linear(1, 8), nn.Dropout(dropout), nn.Tanh(), nn.Linear(8, 1)
        )
        self.most = most

    def forward(self, x, y):
        if len(x) > self.most:
            raise torch.OutOfMemoryError
        return (self.layers(x) - y).square().sum()


def collate(points, random):
    return {name: torch.tensor([[getattr(point, name)] for point in points]) for name in "xy"}


LINE = [Point(x / 50, x / 25) for x in range(50)]


def loop(model, dev=LINE[::5], train=LINE, job=None, **schedule):
    chosen = {"steps": 40, "batch_size": 8, "warmup_steps": 2, "precision": "fp32"} | schedule
    return Loop(model, train, dev, collate, Schedule(**chosen), job or Job())


def weights(model):
    return torch.cat([weight.detach().cpu().flatten() for weight in model.parameters()])


@pytest.mark.parametrize("optimizer", ["muon", "adamw", "adafactor"])
def test_a_resumed_training_equals_an_uninterrupted_one(tmp_path, optimizer):
    whole, resumed = Regression(), Regression()
    losses = [progress.loss for progress in loop(whole, optimizer=optimizer)]
    assert sum(losses[-10:]) < sum(losses[:10])
    job = Job(checkpoint=tmp_path / "checkpoint")
    first = loop(Regression(), job=job, optimizer=optimizer, checkpoint_seconds=0)
    list(islice(first, 17))
    first._save()
    second = loop(resumed, job=job, optimizer=optimizer)
    assert [progress.loss for progress in second] == losses[17:]
    assert second.outcome.resumed_at == 17
    assert torch.equal(weights(whole), weights(resumed))


def test_a_smaller_effort_takes_fewer_steps_and_checks_unless_there_is_no_parent(tmp_path):
    job = Job(parent=tmp_path, effort=0.25)
    steps = list(loop(Regression(), job=job, patience=None))
    assert (len(steps), sum(one.dev_loss is not None for one in steps)) == (10, 3)
    assert len(list(loop(Regression(), job=job.going_on_from(None), patience=None))) == 40


def test_a_damaged_checkpoint_starts_the_training_over(tmp_path):
    (tmp_path / "checkpoint").write_bytes(b"cut short")
    assert len(list(loop(Regression(), job=Job(checkpoint=tmp_path / "checkpoint")))) == 40


def test_a_loss_that_is_not_finite_stops_the_training():
    with pytest.raises(SitrepError, match="not finite at step 1"):
        list(loop(Regression(), train=[Point(1.0, float("nan"))]))


def test_the_time_budget_ends_the_training():
    training = loop(Regression(), steps=10**9, patience=None, job=Job(minutes=0.002))
    assert list(training)[-1].share == 1
    assert training.outcome.ended_by == "time"


def test_training_stops_without_gain_on_dev_and_keeps_the_best_weights():
    model, opposite = Regression(), [Point(point.x, -point.y - 1) for point in LINE]
    training = loop(model, dev=opposite, steps=400, checks=100, patience=3, optimizer="adamw")
    losses = [progress.dev_loss for progress in training if progress.dev_loss]
    assert (training.outcome.ended_by, len(losses)) == ("patience", 4)
    assert model.cpu()(**collate(opposite, None)).item() / 50 == pytest.approx(min(losses))


def test_each_slice_of_dev_keeps_its_own_best_checkpoint():
    dev = [Point(1.0, 2.0, "like train"), Point(1.0, -2.0, "unlike train")]
    training = loop(Regression(), dev=dev, patience=None, optimizer="adamw")
    list(training)
    best = {name: kept for names, kept in training.best_weights() for name in names}
    assert best["like train"] is not best["unlike train"]


def test_running_out_of_memory_splits_the_batch_and_changes_nothing_else():
    roomy, cramped = Regression(dropout=0), Regression(dropout=0, most=2)
    for model in (roomy, cramped):
        list(loop(model, optimizer="adamw"))
    assert torch.allclose(weights(roomy), weights(cramped), atol=1e-4)
    with pytest.raises(SitrepError, match="out of memory"):
        list(loop(Regression(most=0)))


def test_batches_hold_each_item_once_and_need_little_padding():
    lengths = [10 + index * 37 % 300 for index in range(2000)]
    batches = bucketed(lengths, [1] * 2000, 16, "seed")
    assert sorted(index for batch in batches for index in batch) == list(range(2000))
    padded = sum(len(batch) * max(lengths[index] for index in batch) for batch in batches)
    assert padded < 1.25 * sum(lengths)
