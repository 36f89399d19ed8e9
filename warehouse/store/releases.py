"""The append-only log of releases: which model serves, and why."""

from dataclasses import dataclass
from typing import Any

from sitrep.interface.errors import DamagedError, InputError
from sitrep.metrics.gate import Ruling
from sitrep.training.systems import entry
from warehouse.store.artifacts import Artifact
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace


@dataclass(frozen=True)
class Standing:
    """`earlier` lists the former champions that a rollback returns to, the latest last."""

    champion_id: str | None = None
    pinned: bool = False
    earlier: tuple[str, ...] = ()


@dataclass(frozen=True)
class Releases:
    records: Records
    system: str

    def log(self) -> list[dict[str, Any]]:
        return self.records.read("releases", system=self.system)

    def standing(self) -> Standing:
        line: list[str] = []
        pinned = False
        for row in self.log():
            pinned, model_id = row["pinned"], row["model_id"]
            if row["decision"] == "rollback" and not row["champion_id"]:
                line = []  # back to the baseline
            elif row["decision"] == "rollback" and model_id in line:
                del line[line.index(model_id) + 1 :]
            elif row["decision"] in ("promote", "rollback"):
                line = [*(earlier for earlier in line if earlier != model_id), model_id]
        return Standing(line[-1] if line else None, pinned, tuple(line[:-1]))

    def champion(self) -> Artifact | None:
        """The champion, checked to be whole."""
        champion_id = self.standing().champion_id
        return whole_model(self.records.workspace, champion_id) if champion_id else None

    def decide(self, model_id: str, against: str | None, verdict: Ruling, basis: str) -> Ruling:
        """Record the gate's verdict on `model_id`, unless a person has stepped in meanwhile."""
        with self.records.workspace.lock("releases"):
            standing = self.standing()
            if standing.champion_id != against:
                verdict = Ruling("inconclusive", "The champion changed during the evaluation.")
            elif standing.pinned and verdict.decision == "promote":
                reason = f"The champion is pinned; `sitrep unpin` frees it. {verdict.reason}"
                verdict = Ruling("reject", reason)
            champion_id = model_id if verdict.decision == "promote" else standing.champion_id
            self._add(
                model_id, verdict.decision, verdict.reason, champion_id, standing.pinned, basis
            )
        return verdict

    def promote(self, model_id: str, reason: str) -> None:
        """Overrule the gate. A pin stays, and now holds this model."""
        with self.records.workspace.lock("releases"):
            whole_model(self.records.workspace, model_id)
            self._add(model_id, "promote", f"By hand: {reason}", model_id, self.standing().pinned)

    def rollback(self, reason: str, to: str | None = None, pin: bool = True) -> str:
        with self.records.workspace.lock("releases"):
            standing = self.standing()
            if not to and not standing.earlier:
                if standing.champion_id and (baseline := entry(self.system).baseline):
                    self._add(baseline.name, "rollback", reason, None, pin)
                    return baseline.name
                raise InputError(f"The {self.system} has no earlier release to go back to.")
            model_id = whole_model(self.records.workspace, to or standing.earlier[-1]).id
            self._add(model_id, "rollback", reason, model_id, pin)
        return model_id

    def set_pin(self, pinned: bool, reason: str) -> str:
        with self.records.workspace.lock("releases"):
            standing, baseline = self.standing(), entry(self.system).baseline
            serving = standing.champion_id or (baseline.name if baseline and self.log() else None)
            if not serving:
                raise InputError(f"The {self.system} has no release yet.")
            self._add(serving, "pin" if pinned else "unpin", reason, standing.champion_id, pinned)
        return serving

    def _add(
        self,
        model_id: str,
        decision: str,
        reason: str,
        champion_id: str | None,
        pinned: bool,
        basis: str | None = None,
    ) -> None:
        row = {"system": self.system, "model_id": model_id, "decision": decision, "reason": reason}
        state = {"champion_id": champion_id, "pinned": pinned, "basis": basis}
        self.records.append("releases", [row | state])


def whole_model(workspace: Workspace, model_id: str) -> Artifact:
    model = Artifact(workspace, "models", model_id)
    if not model.folder.exists():
        raise DamagedError(f"The model {model_id} is gone: `sitrep gc` or someone removed it.")
    if damage := model.damage():
        raise DamagedError(
            f"{damage} Restore it from a copy, use `sitrep rollback`, or let `sitrep run` train "
            "another."
        )
    return model


def find_model(records: Records, prefix: str) -> tuple[str, str]:
    """The system and id of the one model whose id is `prefix`, or else starts with it."""
    models = {(row["system"], row["model_id"]) for row in records.read("models")}
    exact = [model for model in models if model[1] == prefix]
    matching = exact or [model for model in models if model[1].startswith(prefix)]
    if len(matching) != 1:
        problem = "Several models start with" if matching else "There is no model"
        raise InputError(f"{problem} {prefix}. `sitrep sql 'FROM models'` lists them.")
    return matching[0]


def latest_models(records: Records, system: str) -> list[str]:
    """The last model of each seed, unless it is gone or learned from a retracted file."""
    workspace = records.workspace
    erased = {version.file_id for version in Catalogue(records).retracted()}
    latest = {model["seed"]: model for model in records.read("models", system=system)}
    return [
        model["model_id"]
        for seed, model in latest.items()
        if seed in workspace.settings.training.seeds
        and erased.isdisjoint(model["learned_from"])
        and not Artifact(workspace, "models", model["model_id"]).damage()
    ]
