"""The steps of an experiment."""

from collections.abc import Sequence

from tasks.fitting import make_model
from tasks.on_device import on_device
from tasks.step import step
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.experiments import Experiment, Trial, design, score, unscored
from warehouse.models.training_plans import unfinished
from warehouse.store.runs import Run


@step
def design_experiment(
    run: Run,
    system: str,
    snapshot_id: str,
    methods: Sequence[str],
    slices: Sequence[str],
    seeds: int,
    minutes: float,
) -> Experiment:
    return design(Snapshot(run.workspace, system, snapshot_id), methods, slices, seeds, minutes)


@step
def run_trial(run: Run, experiment_id: str, trial: Trial) -> None:
    plan, workspace = trial.plan, run.workspace
    label = f"{' and '.join(trial.methods)} on {plan.only_slice or 'all types'}, seed {plan.seed}"
    with workspace.lock(f"training of {plan.name}"):
        if not any(unscored(run.records, experiment_id, trial)):
            return run.step("trial", "skipped", f"{label}: done before.", plan.system)
        model = make_model(workspace, plan)
        on_device(workspace, score, run.records, experiment_id, trial, model)
        workspace.remove(unfinished(workspace, plan.name))
    steps, seconds = model.facts["steps"], model.facts["seconds"]
    return run.step("trial", "ran", f"{label}: {steps} steps in {seconds:.0f} s.", plan.system)
