"""The stages that handle models: train and evaluate."""

from collections import defaultdict
from typing import Annotated

from prefect import flow
from pydantic import Field

from flows.runners import task_runner
from flows.session import Failures, running
from sitrep.training.systems import named
from tasks.data import linearize_examples
from tasks.models import evaluate_models, gate_challenger, learn_baseline, train_model
from warehouse.store.releases import find_model, latest_models
from warehouse.store.runs import Run

Minutes = Annotated[float, Field(gt=0)]


def chosen(run: Run, only: str | None) -> list[str]:
    return named(only) or list(run.workspace.settings.training.systems)


@flow(persist_result=False)
def train(
    only: str | None = None,
    minutes: Minutes | None = None,
    force: bool = False,
    home: str | None = None,
) -> None:
    """Train each system whose data, settings or code changed. `minutes` bounds each training."""
    with running(home) as run, Failures(run) as failures:
        settings = run.workspace.settings.training
        shared = {"run": run, "minutes": minutes or settings.minutes, "force": force}
        with task_runner(run.workspace) as runner:
            trainings = defaultdict(list)
            for system in chosen(run, only):
                with failures.noting("linearize", system):
                    own = {"system": system, "snapshot_id": linearize_examples(run, system)}
                    learn_baseline(run, **own)
                    for seed in settings.seeds:
                        future = runner.submit(train_model, shared | own | {"seed": seed})
                        trainings[system].append(future)
            for system, futures in trainings.items():
                for future in futures:
                    with failures.noting("train", system):
                        future.result()


@flow(persist_result=False)
def evaluate(
    only: str | None = None, model: str | None = None, again: bool = True, home: str | None = None
) -> None:
    """Score each system's latest model, or `model`, beside its champion, and run the gate.

    `again` records the metrics even where the same models were scored on the same examples.
    """
    with running(home) as run, Failures(run) as failures:
        for system, model_ids in _challengers(run, only, model).items():
            with failures.noting("evaluate", system):
                snapshot_id = linearize_examples(run, system, quiet=True)
                if match := evaluate_models(run, system, snapshot_id, model_ids, again):
                    gate_challenger(run, match)


def _challengers(run: Run, only: str | None, model: str | None) -> dict[str, list[str]]:
    if model:
        system, model_id = find_model(run.records, model)
        return {system: [model_id]}
    return {system: latest_models(run.records, system) for system in chosen(run, only)}
