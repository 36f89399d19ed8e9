"""Carries out a training plan, or the rest of one that was interrupted."""

from dataclasses import asdict, replace

from sitrep.interface.errors import SitrepError
from tasks.launcher import launch
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.training_plans import Plan, unfinished
from warehouse.store.artifacts import Artifact
from warehouse.store.workspace import Workspace


def make_model(workspace: Workspace, plan: Plan) -> Artifact:
    """The plan stays on disk. The caller removes it once the model is recorded."""
    model, progress = Artifact(workspace, "models", plan.model_id), unfinished(workspace, plan.name)
    if model.is_reusable():
        return model
    if (earlier := Plan.load(progress)) is None or earlier.model_id != plan.model_id:
        workspace.remove(progress)
    replace(plan, tries=plan.tries + 1).save(workspace)
    snapshot = Snapshot(workspace, plan.system, plan.snapshot_id)
    learned_from = set(snapshot.facts["learned_from"])
    for name in filter(None, (plan.parent_id, *plan.upstream.values())):  # it may hold their copy
        learned_from.update(Artifact(workspace, "models", name).facts["learned_from"])
    try:
        with model.create() as (folder, facts):
            facts.update(asdict(plan), **asdict(launch(workspace, plan, folder)))
            facts.update(
                examples=snapshot.facts["size"]["train"], learned_from=sorted(learned_from)
            )
    except SitrepError:
        workspace.remove(progress)  # resuming would only meet the same error
        raise
    return model
