"""Decides whether a system trains tonight, and from what."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import checksum
from sitrep.artifacts.pretrained import locate
from sitrep.interface.options import Options
from sitrep.training.systems import entry
from warehouse.datasets.snapshots import Snapshot
from warehouse.store.artifacts import Artifact
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

_MOST_TRIES = 6  # after that, the snapshot itself may be what kills the training
_LEAST_EFFORT, _EFFORT_PER_CHANGE = 0.1, 4


@dataclass(frozen=True)
class Plan:
    """`recipe` fingerprints settings, code and pretrained weights; `data`, train and dev.

    `name` is the folder that holds the plan and its checkpoint until the model is stored.
    """

    name: str
    system: str
    seed: int
    model_id: str
    snapshot_id: str
    recipe: str
    data: str
    parent_id: str | None
    upstream: dict[str, str]
    minutes: float
    reason: str
    settings: dict[str, Any]
    only_slice: str | None = None
    tries: int = 0
    effort: float = 1.0

    def save(self, workspace: Workspace) -> None:
        workspace.write_text(
            unfinished(workspace, self.name) / "plan.json", json.dumps(asdict(self))
        )

    @classmethod
    def load(cls, folder: Path) -> Plan | None:
        try:
            return cls(**json.loads((folder / "plan.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None


@dataclass(frozen=True)
class NoTraining:
    """`model` is the record of the model that this training would have made, where it exists."""

    reason: str
    model: dict[str, Any] | None = None


def unfinished(workspace: Workspace, name: str) -> Path:
    return workspace.scratch / "training" / name


def unfinished_plans(workspace: Workspace) -> Iterator[tuple[Path, Plan]]:
    for folder in (workspace.scratch / "training").glob("*"):
        if plan := Plan.load(folder):
            yield folder, plan


def recipe_of(
    workspace: Workspace, system: str, settings: Options, upstream: Mapping[str, str]
) -> str:
    with workspace.with_pulled_models():
        folders = list(map(locate, settings.pretrained_models()))
    weights = [[checksum(p) for p in sorted(at.iterdir()) if p.is_file()] for at in folders]
    code = entry(system).code("fit", "answers")
    return fingerprint(settings.model_dump(mode="json"), code, weights, upstream)


def upstream_of(records: Records, system: str) -> dict[str, str]:
    champions = {n: Releases(records, n).standing().champion_id for n in entry(system).upstream}
    return {name: model_id for name, model_id in champions.items() if model_id}


class Planner:
    def __init__(self, snapshot: Snapshot, seed: int) -> None:
        self._snapshot, self._seed = snapshot, seed
        self._workspace, self._system = snapshot.workspace, snapshot.system
        self._records = Records(self._workspace)
        self._models = self._records.read("models", system=self._system)
        self._data = snapshot.content("train", "dev")
        self._upstream = upstream_of(self._records, self._system)
        self._settings = self._workspace.settings.systems[self._system]
        self.name = f"{self._system}-{seed}"
        self._erased = {version.file_id for version in Catalogue(self._records).retracted()}

    def plan(self, minutes: float, force: bool) -> Plan | NoTraining:
        size = self._snapshot.facts["size"]["train"]
        fewest = self._workspace.settings.training.min_examples
        if not any(self._snapshot.facts["size"].values()):
            inbox = "reports" if (kind := self._snapshot.problem.kind) == "logs" else kind
            return NoTraining(f"It has no examples. They come in through inbox/{inbox}.")
        if size < fewest:
            return NoTraining(f"Train has {size} examples; training.min_examples is {fewest}.")
        recipe = recipe_of(self._workspace, self._system, self._settings, self._upstream)
        if not force and (interrupted := self._interrupted(recipe)):
            return replace(interrupted, minutes=min(minutes, interrupted.minutes))
        own = [model for model in self._models if model["seed"] == self._seed]
        done = [m for m in own if (m["recipe"], m["data"]) == (recipe, self._data)]
        # A model that its time budget cut short does not stand in for one with more time.
        enough = [m for m in done if m["ended_by"] != "time" or m["minutes"] >= minutes]
        usable = next((m for m in reversed(enough) if self._is_usable(m)), None)
        if usable and not force:
            again = "unchanged" if usable is own[-1] else f"as they were for {usable['model_id']}"
            return NoTraining(f"Its data, settings and code are {again}.", usable)
        if force:
            why, parent_id, start = "It was forced.", None, "Starting afresh."
        else:
            why = self._what_changed(own, recipe, bool(done), bool(enough))
            parent_id, start = self._parent(recipe)
        effort = self._effort(parent_id, minutes) if parent_id else 1.0
        nonce = uuid.uuid4().hex if force or enough else ""
        name = fingerprint(recipe, self._data, self._seed, parent_id, minutes, nonce)
        return Plan(
            name=self.name,
            system=self._system,
            seed=self._seed,
            model_id=f"{self._system}-{name[:12]}",
            snapshot_id=self._snapshot.id,
            recipe=recipe,
            data=self._data,
            parent_id=parent_id,
            upstream=self._upstream,
            minutes=minutes,
            reason=f"{why} {start}",
            settings=self._settings.model_dump(mode="json"),
            effort=effort,
        )

    def _effort(self, parent_id: str, minutes: float) -> float:
        """It grows with the share of examples that the parent has not learned. A parent that
        a smaller time budget cut short is owed a whole training."""
        parent = next(model for model in self._models if model["model_id"] == parent_id)
        if parent["minutes"] < minutes and parent["ended_by"] == "time":
            return 1.0
        size = self._snapshot.facts["size"]["train"]
        change = abs(size - parent["examples"]) / size
        return round(min(1.0, _LEAST_EFFORT + _EFFORT_PER_CHANGE * change), 2)

    def _interrupted(self, recipe: str) -> Plan | None:
        plan = Plan.load(unfinished(self._workspace, self.name))
        if (
            not plan
            or plan.recipe != recipe
            or plan.tries >= _MOST_TRIES
            or plan.model_id in (m["model_id"] for m in self._models)
        ):
            return None
        needs = [Artifact(self._workspace, "snapshots", plan.snapshot_id)]
        needs += [Artifact(self._workspace, "models", plan.parent_id)] if plan.parent_id else []
        if any(artifact.damage() for artifact in needs):
            return None
        corpus = Snapshot(self._workspace, self._system, plan.snapshot_id).corpus
        return None if corpus and corpus.artifact.damage() else plan

    def _what_changed(
        self, own: list[dict[str, Any]], recipe: str, done: bool, enough: bool
    ) -> str:
        if not own:
            return "It has no model yet."
        if done:
            return "Its last model cannot be used." if enough else "It has a larger time budget."
        return (
            "Its data changed." if own[-1]["recipe"] == recipe else "Its settings or code changed."
        )

    def _parent(self, recipe: str) -> tuple[str | None, str]:
        champion_id = Releases(self._records, self._system).standing().champion_id
        champion = next((m for m in self._models if m["model_id"] == champion_id), None)
        if not champion:
            return None, "Starting afresh."
        if champion["recipe"] != recipe:
            return None, "Starting afresh: the champion has other settings or code."
        if not self._is_usable(champion):
            return (
                None,
                "Starting afresh: the champion is damaged or learned from a retracted file.",
            )
        days = self._workspace.settings.training.full_retrain_days
        afresh = [m for m in self._models if not m["parent_id"] and m["seed"] == self._seed]
        if not afresh or datetime.now(UTC) - afresh[-1]["recorded_at"] >= timedelta(days=days):
            return None, f"Starting afresh, as it does every {days:g} days."
        if self._snapshot.facts["size"]["train"] > 2 * afresh[-1]["examples"]:
            return (
                None,
                "Starting afresh: the data has more than doubled since the last such start.",
            )
        return champion_id, f"Going on from the champion, {champion_id}."

    def _is_usable(self, model: dict[str, Any]) -> bool:
        whole = Artifact(self._workspace, "models", model["model_id"]).is_reusable()
        return whole and self._erased.isdisjoint(model["learned_from"])
