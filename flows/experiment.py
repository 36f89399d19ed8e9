"""The experiment flow: a paper's comparison of methods, on the user's own data."""

from typing import Annotated

from prefect import flow
from pydantic import Field

from flows.models import Minutes
from flows.runners import task_runner
from flows.session import Failures, running
from sitrep.training.systems import entry
from tasks.data import linearize_examples
from tasks.experiments import design_experiment, run_trial
from warehouse.models.experiments import Experiment


@flow(persist_result=False)
def experiment(
    system: str = "writer",
    methods: list[str] | None = None,
    types: list[str] | None = None,
    seeds: Annotated[int, Field(gt=0)] = 3,
    minutes: Minutes | None = None,
    home: str | None = None,
) -> Experiment:
    """Train and test methods by report types by seeds. What is done already is not done again."""
    entry(system)
    with running(home) as run, Failures(run) as failures:
        snapshot_id = linearize_examples(run, system)
        minutes = minutes or run.workspace.settings.training.minutes
        designed = design_experiment(
            run, system, snapshot_id, methods or [], types or [], seeds, minutes
        )
        with task_runner(run.workspace) as runner:
            shared = {"run": run, "experiment_id": designed.id}
            for future in [
                runner.submit(run_trial, shared | {"trial": t}) for t in designed.trials
            ]:
                with failures.noting("trial", system):
                    future.result()
    return designed
