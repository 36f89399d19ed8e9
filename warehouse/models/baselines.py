"""A system's learned baseline: what serves while it has no release, and what a first model must
match. The writer's is its templates."""

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.documents import PEOPLE
from sitrep.interface.options import overlaid
from sitrep.training.job import Job
from sitrep.training.systems import entry
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.serving import serving_baseline
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records

BASELINE = "baseline"


def baseline_of(snapshot: Snapshot) -> Artifact | None:
    """Learned from the snapshot's train, the first time that it is asked for."""
    own, workspace = entry(snapshot.system), snapshot.workspace
    if not own.baseline or not snapshot.facts["size"]["train"]:
        return None
    given = workspace.settings.systems[snapshot.system].model_dump(mode="json")
    settings = {name: given[name] for name in own.baseline.keeps}
    basis = snapshot.content("train"), settings, own.code("fit", "answers")
    artifact = Artifact(workspace, "baselines", f"{own.baseline.name}-{fingerprint(basis)[:12]}")
    with workspace.lock(f"baseline of {snapshot.system}"):
        if not artifact.is_reusable():
            system = own.system(own.settings_type(**overlaid(settings, own.baseline.changes)))
            with artifact.create() as (folder, facts):
                outcome = system.fit(snapshot.examples("train"), [], {}, folder, Job())
                facts.update(made_from=snapshot.facts["learned_from"], notes=outcome.notes)
    return artifact


def adopt_baseline(records: Records, snapshot: Snapshot) -> Artifact | None:
    """Make the snapshot's baseline the one that serves. Gives it only if it is new."""
    artifact, serving = baseline_of(snapshot), serving_baseline(records, snapshot.system)
    if artifact == serving:
        return None
    row = {"system": snapshot.system, "baseline_id": artifact and artifact.id}
    records.append("baselines", [row])
    return artifact


def is_flattered(snapshot: Snapshot, champion_id: str) -> bool:
    """Whether a champion from scratch would meet a pretrained challenger on generated examples
    alone. It has learned how they are made, so that match would say nothing about either."""
    own, workspace = entry(snapshot.system), snapshot.workspace
    if not own.reads_documents or any(one.startswith(PEOPLE) for one in snapshot.slices("gate")):
        return False
    then = own.settings_type(**Artifact(workspace, "models", champion_id).facts["settings"])
    now = workspace.settings.systems[snapshot.system]
    return bool(now.pretrained_models()) and not then.pretrained_models()
