"""The steps from a snapshot to a release: one train, one evaluate and one gate for every system."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.metrics.gate import Gate
from sitrep.training.systems import entry
from tasks import notices
from tasks.fitting import make_model
from tasks.on_device import on_device
from tasks.step import step
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.baselines import adopt_baseline, is_flattered
from warehouse.models.evaluations import BASELINE, Evaluation, answer_all
from warehouse.models.training_plans import NoTraining, Plan, Planner, unfinished
from warehouse.store.artifacts import Artifact
from warehouse.store.releases import Releases, latest_models
from warehouse.store.runs import Run


@dataclass(frozen=True)
class Match:
    """`champion_id` is the champion of record; `rival_id` is whom the challenger must beat."""

    system: str
    snapshot_id: str
    challenger_id: str
    champion_id: str | None
    rival_id: str


@step
def learn_baseline(run: Run, system: str, snapshot_id: str) -> None:
    if new := adopt_baseline(run.records, Snapshot(run.workspace, system, snapshot_id)):
        run.step("baseline", "ran", f"{new.id}: {'; '.join(new.facts['notes'])}.", system)


@step
def train_model(
    run: Run, system: str, snapshot_id: str, seed: int, minutes: float, force: bool
) -> None:
    """See to it that the seed's latest model is the one for this snapshot."""
    workspace = run.workspace
    with workspace.lock(f"training of {system}-{seed}"):
        plan = Planner(Snapshot(workspace, system, snapshot_id), seed).plan(minutes, force)
        if isinstance(plan, NoTraining):
            if plan.model and plan.model["model_id"] not in latest_models(run.records, system):
                run.records.append("models", [plan.model])  # it is the latest once more
            return run.step("train", "skipped", plan.reason, system)
        model = make_model(workspace, plan)
        run.records.append("models", [model.facts], key=plan.model_id)
        workspace.remove(unfinished(workspace, plan.name))
    return run.step("train", "ran", _account(plan, model), system)


def _account(plan: Plan, model: Artifact) -> str:
    facts = model.facts
    resumed = f"; resumed at step {facts['resumed_at']}" if facts["resumed_at"] else ""
    notes = "".join(f"; {note.rstrip('.')}" for note in facts["notes"])
    ended = {"steps": "its last step", "time": "its time budget", "patience": "no gain on dev"}
    if not facts["steps"]:
        return f"{plan.reason} {plan.model_id}: {facts['seconds']:.0f} s{notes}."
    return (
        f"{plan.reason} {plan.model_id}: {facts['steps']} steps in {facts['seconds']:.0f} s, "
        f"ended by {ended[facts['ended_by']]}{resumed}{notes}."
    )


@step
def evaluate_models(
    run: Run, system: str, snapshot_id: str, model_ids: Sequence[str], again: bool
) -> Match | None:
    """Score models, champion and baseline on the same rows. The best on dev challenges."""
    snapshot = Snapshot(run.workspace, system, snapshot_id)
    champion_id = Releases(run.records, system).standing().champion_id
    rival_id = champion_id if champion_id and _is_whole(run, champion_id) else BASELINE
    if model_ids and rival_id != BASELINE and is_flattered(snapshot, rival_id):
        rival_id = BASELINE
    model_ids = [*model_ids, *([] if model_ids or rival_id == BASELINE else [rival_id])]
    if not model_ids:
        if any(snapshot.facts["size"].values()):
            run.step("evaluate", "skipped", "There is no model yet.", system)
        return None
    if not any(snapshot.facts["size"][part] for part in ("dev", "gate", "audit")):
        advice = " Write up tables of other exercises; `sitrep awaiting` lists them."
        reason = "There is no example in dev or test." + advice * (system == "writer")
        run.step("evaluate", "skipped", reason, system)
        return None
    with run.workspace.lock(f"evaluation of {system}"):
        evaluations = {
            name: Evaluation(snapshot, name) for name in (*model_ids, rival_id, BASELINE)
        }
        if due := [name for name, one in evaluations.items() if not one.artifact.folder.exists()]:
            on_device(run.workspace, answer_all, run.workspace, system, snapshot_id, due)
        roles = dict.fromkeys(model_ids, "challenger") | {
            rival_id: "champion",
            BASELINE: "baseline",
        }
        metric = snapshot.problem.gate_metric
        best = model_ids[0]
        if len(model_ids) > 1 and snapshot.facts["size"]["dev"]:
            best = max(model_ids, key=lambda name: evaluations[name].scores("dev").value(metric))
        if again or not all(one.is_recorded(run.records) for one in evaluations.values()):
            for name, evaluation in evaluations.items():
                evaluation.record(run.records, roles[name])
            notices.show_metrics(
                system, {roles[n]: evaluations[n] for n in (best, rival_id, BASELINE)}
            )
            scored = ", ".join(f"{roles[name]} {name}" for name in evaluations if name != BASELINE)
            run.step("evaluate", "ran", f"Scored {scored} and the baseline.", system)
        else:
            run.step("evaluate", "skipped", "These models are scored on these examples.", system)
    return Match(system, snapshot_id, best, champion_id, rival_id)


def _is_whole(run: Run, model_id: str) -> bool:
    damage = Artifact(run.workspace, "models", model_id).damage()
    if damage:
        run.step("evaluate", "failed", f"{damage} A challenger need only beat the baseline.")
    return not damage


@step
def gate_challenger(run: Run, match: Match) -> None:
    system, settings = match.system, run.workspace.settings.gate
    snapshot = Snapshot(run.workspace, system, match.snapshot_id)
    challenger, rival = (Evaluation(snapshot, n) for n in (match.challenger_id, match.rival_id))
    releases = Releases(run.records, system)
    with run.workspace.lock(f"evaluation of {system}"):
        standing = releases.standing()
        if match.challenger_id == standing.champion_id:
            return run.step("gate", "skipped", "The latest model is the champion.", system)
        # A first model is judged on dev where there is no gate example.
        split = (
            "dev" if match.rival_id == BASELINE and not snapshot.facts["size"]["gate"] else "gate"
        )
        judged = match.challenger_id, match.rival_id, snapshot.content(split)
        rules = snapshot.problem.gate_metric.signature, settings.model_dump(), standing.pinned
        basis = fingerprint(judged, rules)
        if earlier := [entry for entry in releases.log() if entry["basis"] == basis]:
            decided = f"It was decided before: {earlier[-1]['decision']}. {earlier[-1]['reason']}"
            return run.step("gate", "skipped", decided, system)
        problem, scores = snapshot.problem, (challenger.scores(split), rival.scores(split))
        faults = [metric for metric in problem.metrics if metric.counts_faults]
        gate = Gate(problem.gate_metric, problem.safety_metric, settings, faults)
        if match.rival_id == BASELINE:
            verdict = gate.against_baseline(*scores, may_tie=entry(system).may_tie)
        else:
            verdict = gate.against_champion(*scores)
        verdict = releases.decide(match.challenger_id, match.champion_id, verdict, basis)
    notices.show_verdict(system, match.challenger_id, verdict)
    if verdict.decision == "reject":
        notices.notify(run, "rejected", verdict.reason, system=system, model_id=match.challenger_id)
    return run.step(
        "gate", "ran", f"{verdict.decision} {match.challenger_id}. {verdict.reason}", system
    )
