"""`retract`: the one way to erase data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import get_args

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import DamagedError, InputError
from sitrep.training.systems import SYSTEMS
from warehouse.datasets.claims import reply_cache
from warehouse.history.freshness import page_path
from warehouse.history.garbage import Garbage, collect_garbage
from warehouse.history.page import write_history
from warehouse.history.prefect_state import forget_since
from warehouse.history.sweep import sweep
from warehouse.history.traces import Traces, texts_in
from warehouse.intake.lake import ROWS
from warehouse.models.training_plans import unfinished_plans
from warehouse.outputs.briefing_files import erase_pages
from warehouse.outputs.drafts import write_out
from warehouse.store.artifacts import Artifact, ArtifactKind, stored
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of, name_of
from warehouse.store.database import publish
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

# The first release offered `gc` from this module too.
__all__ = ["Garbage", "Retraction", "collect_garbage", "retract"]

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
            had_page = page_path(workspace).exists()
            page_path(workspace).unlink(missing_ok=True)
            _erase(records, versions, file_ids)
            if had_page:
                write_history(workspace)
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
    """The file's own rows go last: an erasure that is taken up again needs them for its traces."""
    workspace = records.workspace
    since, moment = _first_read(records, file_ids)
    erase_pages(records, file_ids)
    sweep(records, _traces(records, versions, file_ids), since)
    for row in records.read("placements", kind="documents"):
        if row["file_id"] in file_ids:
            workspace.remove(reply_cache(workspace) / fingerprint(row["example_id"]))
    for version in versions:
        workspace.remove(folder_of(workspace, version.kind, version.file_id))
    for name, column in _PROVENANCE.items():
        records.erase(name, column, file_ids)
    for artifact in list(_derived(workspace, versions)):
        workspace.remove(artifact.folder)
    for folder, plan in unfinished_plans(workspace):
        if Artifact(workspace, "snapshots", plan.snapshot_id).damage():
            workspace.remove(folder)
    workspace.clear_abandoned_staging()
    write_out(workspace)
    publish(workspace, afresh=True)
    forget_since(workspace, moment)


def _first_read(records: Records, file_ids: list[str]) -> tuple[int, datetime]:
    """When the run that first read one of these files began."""
    first = next(row for row in records.read("files") if row["file_id"] in file_ids)
    began = [*(records.read("runs", run_id=first["run_id"]) if first["run_id"] else ()), first][0]
    return began["seq"], began["recorded_at"]


def _traces(records: Records, versions: list[FileVersion], file_ids: list[str]) -> Traces:
    def paths(some: list[FileVersion]) -> list[Path]:
        found = {folder_of(records.workspace, one.kind, one.file_id) / ROWS for one in some}
        return sorted(filter(Path.exists, found))

    def own() -> Iterator[str]:
        yield from texts_in(paths(versions))
        yield from (name for version in versions for name in version.header or ())
        for file_id in file_ids:
            for row in records.read("quarantine", file_id=file_id):
                yield from filter(None, row["cells"] or ())

    others = [version for version in Catalogue(records).live() if version.file_id not in file_ids]
    return Traces.of(own(), texts_in(paths(others)))


def _derived(workspace: Workspace, versions: list[FileVersion]) -> Iterator[Artifact]:
    """Those made from the files, and those that may quote them without saying so."""
    file_ids, kinds = {one.file_id for one in versions}, {one.kind for one in versions}
    unsure = {"evaluations", "briefings"}
    if "documents" in kinds:  # an index is made from the one before, and claims from many documents
        unsure |= {"indexes", "snapshots"}
    for kind in set(get_args(ArtifactKind)) - {"models"}:
        for artifact in stored(workspace, kind):
            try:
                if kind in unsure or not file_ids.isdisjoint(artifact.facts["made_from"]):
                    yield artifact
            except DamagedError:
                yield artifact
