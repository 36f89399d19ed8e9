"""The two ways to remove things: `gc` for what can be made again, `retract` for data."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import DamagedError, InputError
from sitrep.training.systems import SYSTEMS
from warehouse.datasets.claims import reply_cache
from warehouse.models.indexes import indexes_by, serving_retriever
from warehouse.models.serving import serving_baseline
from warehouse.models.training_plans import Plan
from warehouse.outputs.briefing_files import erase_pages
from warehouse.outputs.drafts import write_out
from warehouse.store.artifacts import Artifact, ArtifactKind, stored
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of, name_of
from warehouse.store.database import publish
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

_PROVENANCE = {
    "quarantine": "file_id",
    "splits": "file_id",
    "placements": "file_id",
    "corrections": "files",
    "claims": "files",
    "briefings": "files",
    "predictions": "files",
    "drafts": "files",
    "checks": "files",
    "trial_outputs": "files",
}


@dataclass(frozen=True)
class Garbage:
    path: str
    bytes: int


def collect_garbage(workspace: Workspace, keep: int, dry_run: bool) -> list[Garbage]:
    """Remove old artifacts. `keep` is how many earlier releases of each system stay."""
    with workspace.alone():
        garbage = []
        for artifact in list(_unneeded(workspace, keep)):
            size = sum(path.stat().st_size for path in artifact.folder.rglob("*") if path.is_file())
            garbage.append(Garbage(artifact.folder.relative_to(workspace.home).as_posix(), size))
            if not dry_run:
                # In place, since a full disk has no room for staging. What a kill leaves half
                # removed fails its checksums, and goes next time.
                shutil.rmtree(artifact.folder)
        if not dry_run:
            workspace.clear_abandoned_staging()
        return garbage


def _unneeded(workspace: Workspace, keep: int) -> Iterator[Artifact]:
    records = Records(workspace)
    needed: set[str | None] = set()
    for system in SYSTEMS:
        standing = Releases(records, system).standing()
        needed |= {standing.champion_id, *standing.earlier[::-1][:keep]}
        needed |= {baseline.id for baseline in [serving_baseline(records, system)] if baseline}
    # Without the latest challengers, the next run would train them again.
    needed |= set(
        {(m["system"], m["seed"]): m["model_id"] for m in records.read("models")}.values()
    )
    for _, plan in _unfinished(workspace):
        needed |= {plan.snapshot_id, plan.parent_id, plan.model_id, *plan.upstream.values()}
        with suppress(DamagedError):
            needed.add(Artifact(workspace, "snapshots", plan.snapshot_id).facts.get("corpus_id"))
    # Without the champion's index, every document would be encoded again.
    needed |= {index.id for index in list(indexes_by(workspace, serving_retriever(records)))[-1:]}
    for kind in get_args(ArtifactKind):
        yield from (artifact for artifact in stored(workspace, kind) if artifact.id not in needed)


def _unfinished(workspace: Workspace) -> Iterator[tuple[Path, Plan]]:
    for folder in (workspace.scratch / "training").glob("*"):
        if plan := Plan.load(folder):
            yield folder, plan


@dataclass(frozen=True)
class Retraction:
    """`models` learned from the file; `serving` are those among them that are champions."""

    names: list[str]
    versions: int
    rows: int
    models: list[str]
    serving: list[str]


def retract(workspace: Workspace, file: str, dry_run: bool = False) -> Retraction:
    """Erase every version of a file. If this is interrupted, doing it again finishes it."""
    records = Records(workspace)
    with workspace.alone():
        catalogue = Catalogue(records)
        versions = _versions_of(workspace, catalogue, file)
        file_ids = sorted({version.file_id for version in versions})
        trials = (a.facts for a in stored(workspace, "models") if a.id.startswith("trial-"))
        taught = (
            m for m in (*records.read("models"), *trials) if set(m["learned_from"]) & set(file_ids)
        )
        models = list(dict.fromkeys(model["model_id"] for model in taught))
        champions = {Releases(records, system).standing().champion_id for system in SYSTEMS}
        rows = sum({version.file_id: version.rows for version in versions}.values())
        names = sorted({version.name for version in versions})
        if not dry_run:
            # A name that once held a copy, and now holds something else, stays live.
            spared = {
                v.name for v in catalogue.live_by_name().values() if v.file_id not in file_ids
            }
            for version in {(v.name, v.file_id): v for v in versions}.values():
                name = version.name + " (earlier)" * (version.name in spared)
                catalogue.add(
                    replace(version, name=name, status="retracted", message="", header=())
                )
            _erase(records, versions, file_ids)
    return Retraction(names, len(file_ids), rows, models, [m for m in models if m in champions])


def _versions_of(workspace: Workspace, catalogue: Catalogue, file: str) -> list[FileVersion]:
    """Versions under this name or one that ends in it, and their copies under other names."""
    known = {version.path for version in catalogue.versions}
    names = known & {name_of(workspace, Path(file))} or known & {file}
    names = names or {name for name in known if name.endswith(f"/{file}")}
    if len(names) != 1:
        raise InputError(
            f"{file} may mean any of: {', '.join(sorted(names))}."
            if names
            else f"{file} has not been ingested. `sitrep sql 'FROM files'` lists what has."
        )
    own = [version for version in catalogue.versions if version.path in names]
    contents = {version.sha256 for version in own}
    renamed = {v.name for v in catalogue.versions if v.status == "renamed" and v.sha256 in contents}
    contents |= {version.sha256 for version in catalogue.versions if version.name in renamed}
    return [version for version in catalogue.versions if version.sha256 in contents]


def _erase(records: Records, versions: list[FileVersion], file_ids: list[str]) -> None:
    workspace = records.workspace
    erase_pages(records, file_ids)
    for row in records.read("placements", kind="documents"):
        if row["file_id"] in file_ids:
            workspace.remove(reply_cache(workspace) / fingerprint(row["example_id"]))
    for version in versions:
        workspace.remove(folder_of(workspace, version.kind, version.file_id))
    for name, column in _PROVENANCE.items():
        records.erase(name, column, file_ids)
    derived = (kind for kind in get_args(ArtifactKind) if kind != "models")
    for artifact in (one for kind in derived for one in stored(workspace, kind)):
        try:
            affected = not set(artifact.facts["made_from"]).isdisjoint(file_ids)
        except DamagedError:
            affected = True
        if affected:
            workspace.remove(artifact.folder)
    for folder, plan in _unfinished(workspace):
        if Artifact(workspace, "snapshots", plan.snapshot_id).damage():
            workspace.remove(folder)
    workspace.clear_abandoned_staging()
    write_out(workspace)
    (workspace.out / "history.html").unlink(missing_ok=True)
    publish(workspace, afresh=True)
