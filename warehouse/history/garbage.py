"""Removes what can be made again, so that only the lake and the records grow."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import get_args

from sitrep.interface.errors import DamagedError
from sitrep.training.systems import SYSTEMS
from warehouse.models.baselines import BASELINE
from warehouse.models.indexes import indexes_by, serving_retriever
from warehouse.models.serving import serving_baseline
from warehouse.models.training_plans import unfinished_plans
from warehouse.store.artifacts import Artifact, ArtifactKind, stored
from warehouse.store.observations import size_of
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import InUseError, Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Garbage:
    path: str
    bytes: int


def collect_garbage(
    workspace: Workspace, keep: int, dry_run: bool, warm: bool = False
) -> list[Garbage]:
    """Each system keeps `keep` earlier releases, and as many challengers.

    `warm` also keeps the caches that a night with nothing new would have to make again.
    """
    with workspace.alone():
        garbage = []
        for artifact in list(_unneeded(workspace, keep, warm)):
            path = artifact.folder.relative_to(workspace.home).as_posix()
            garbage.append(Garbage(path, size_of(artifact.folder)))
            if not dry_run:
                # In place, since a full disk has no room for staging. What a kill leaves half
                # removed fails its checksums, and goes next time.
                shutil.rmtree(artifact.folder)
                workspace.lock_path(f"index of {artifact.id}").unlink(missing_ok=True)
        if not dry_run:
            workspace.clear_abandoned_staging()
        return garbage


def collect_nightly(workspace: Workspace) -> None:
    """While another run is in progress, this is left to the next night."""
    policy = workspace.settings.gc
    if not policy.nightly:
        return
    freed = _expire_pages(workspace, policy.briefing_days) if policy.briefing_days else 0
    with suppress(InUseError):
        freed += sum(one.bytes for one in collect_garbage(workspace, policy.keep, False, warm=True))
    if freed >= 1e5:
        log.info("Removed %.1f MB of old models, caches and pages.", freed / 1e6)


def _expire_pages(workspace: Workspace, days: int) -> int:
    """A page by a version of sitrep that promised to keep it, and observed nothing, stays."""
    records, freed = Records(workspace), 0
    began = min((row["seq"] for row in records.read("observations")), default=None)
    made = records.dataset("briefings").to_table(columns=["seq", "recorded_at", "name"])
    oldest = datetime.now(UTC) - timedelta(days)
    latest = {row["name"]: row for row in made.to_pylist()}
    for path in (workspace.out / "briefings").glob("*.*"):
        row = latest.get(path.name.partition(".")[0])
        if row and began and row["seq"] > began and row["recorded_at"] < oldest:
            freed += size_of(path)
            path.unlink()
    return freed


def _unneeded(workspace: Workspace, keep: int, warm: bool) -> Iterator[Artifact]:
    needed = _kept_models(records := Records(workspace), keep)
    if warm:
        needed |= {one.id for one in _latest_caches(workspace, needed)}
    # Without the champion's index, every document would be encoded again.
    needed |= {index.id for index in list(indexes_by(workspace, serving_retriever(records)))[-1:]}
    for _, plan in unfinished_plans(workspace):
        needed |= {plan.snapshot_id, plan.parent_id, plan.model_id, *plan.upstream.values()}
    for snapshot in stored(workspace, "snapshots"):
        with suppress(DamagedError):
            needed.add(snapshot.facts.get("corpus_id") if snapshot.id in needed else None)
    for kind in get_args(ArtifactKind):
        yield from (artifact for artifact in stored(workspace, kind) if artifact.id not in needed)


def _kept_models(records: Records, keep: int) -> set[str | None]:
    kept: set[str | None] = set()
    for system in SYSTEMS:
        standing = Releases(records, system).standing()
        kept |= {standing.champion_id, *standing.earlier[::-1][:keep]}
        kept |= {baseline.id for baseline in [serving_baseline(records, system)] if baseline}
    challengers = defaultdict(list)
    for model in reversed(records.read("models")):
        challengers[model["system"], model["seed"]].append(model["model_id"])
    for own in challengers.values():
        kept.update(own[: max(1, keep)])  # without the latest, the next run would train it again
    return kept


def _latest_caches(workspace: Workspace, models: set[str | None]) -> list[Artifact]:
    """The latest of each kind for each system, and for each of these models."""
    latest: dict[tuple[object, ...], Artifact] = {}
    caches: tuple[ArtifactKind, ...] = ("snapshots", "evaluations", "indexes", "briefings")
    for kind in caches:
        for one in sorted(stored(workspace, kind), key=lambda one: one.folder.stat().st_mtime_ns):
            with suppress(DamagedError):
                model_id = one.facts.get("model_id") or one.facts.get("retriever_id")
                if model_id in (*models, BASELINE, None):
                    latest[kind, one.facts.get("system"), model_id] = one
    return list(latest.values())
