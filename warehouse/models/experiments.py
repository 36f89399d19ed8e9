"""An experiment: methods by slices by seeds on one snapshot, scored on test."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, product

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import InputError
from sitrep.interface.options import overlaid
from sitrep.training.systems import entry
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.evaluations import predicted
from warehouse.models.training_plans import Plan, recipe_of, upstream_of
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records

_TEST = ("gate", "audit")


@dataclass(frozen=True)
class Trial:
    """One training. Where the settings make several methods the same, it stands for them all."""

    plan: Plan
    methods: tuple[str, ...]
    slices: tuple[str, ...]


@dataclass(frozen=True)
class Experiment:
    """`id` leaves out the choice of methods, slices and seeds, so that one can be extended."""

    id: str
    system: str
    methods: tuple[str, ...]
    slices: tuple[str, ...]
    seeds: int
    trials: tuple[Trial, ...]


def design(
    snapshot: Snapshot, methods: Sequence[str], slices: Sequence[str], seeds: int, minutes: float
) -> Experiment:
    system, workspace = entry(snapshot.system), snapshot.workspace
    upstream = upstream_of(Records(workspace), snapshot.system)
    possible = [name for name, one in system.methods.items() if one.needs in (None, *upstream)]
    methods = _chosen("method", methods or possible, list(system.methods))
    trained, tested = Counter(snapshot.slices("train")), set(snapshot.slices(*_TEST))
    scorable = [name for name, _ in trained.most_common() if name in tested]
    if not any(system.methods[name].per_slice for name in methods) and trained:
        scorable += sorted(tested - trained.keys())
    if not scorable:
        raise InputError(
            f"The {snapshot.system} needs both train and test examples. Ingest "
            f"{snapshot.problem.kind} with their references first."
        )
    slices = _chosen("type with examples to score", slices, scorable)
    base = workspace.settings.systems[snapshot.system]
    data = snapshot.content("train", "dev")
    plans: dict[str, Plan] = {}
    methods_of: dict[str, dict[str, None]] = {}
    for name in methods:
        method = system.methods[name]
        settings = system.settings_type(**overlaid(base.model_dump(), method.changes))
        recipe = recipe_of(snapshot.workspace, snapshot.system, settings, upstream)
        for only, seed in product(slices if method.per_slice else [None], range(seeds)):
            model_id = f"trial-{fingerprint(recipe, data, only, seed, minutes)[:12]}"
            methods_of.setdefault(model_id, {})[name] = None
            plans[model_id] = Plan(
                name=model_id,
                system=snapshot.system,
                seed=seed,
                model_id=model_id,
                snapshot_id=snapshot.id,
                recipe=recipe,
                data=data,
                parent_id=None,
                upstream=upstream,
                minutes=minutes,
                reason="An experiment.",
                settings=settings.model_dump(mode="json"),
                only_slice=only,
            )
    trials = tuple(
        Trial(
            plan,
            tuple(methods_of[plan.model_id]),
            (plan.only_slice,) if plan.only_slice else slices,
        )
        for plan in sorted(plans.values(), key=lambda plan: plan.seed)
    )
    signatures = [metric.signature for metric in snapshot.problem.metrics]
    name = fingerprint(
        recipe_of(snapshot.workspace, snapshot.system, base, upstream),
        data,
        snapshot.content(*_TEST),
        minutes,
        signatures,
    )
    return Experiment(name, snapshot.system, methods, slices, seeds, trials)


def _chosen(what: str, asked: Sequence[str], offered: Sequence[str]) -> tuple[str, ...]:
    for name in asked:
        if name not in offered:
            raise InputError(f"There is no {what} named {name}. Choose from: {', '.join(offered)}.")
    return tuple(dict.fromkeys(asked or offered))


def unscored(records: Records, experiment_id: str, trial: Trial) -> Iterator[tuple[str, str, str]]:
    """The trial's `(method, slice, record key)` that have no result yet."""
    for method, name in product(trial.methods, trial.slices):
        key = fingerprint(experiment_id, method, name, trial.plan.seed)
        if not records.has("trials", key):
            yield method, name, key


def score(records: Records, experiment_id: str, trial: Trial, model: Artifact) -> None:
    plan = trial.plan
    snapshot = Snapshot(records.workspace, plan.system, plan.snapshot_id)
    system, problem = entry(plan.system), snapshot.problem
    test = [one for one in snapshot.held(*_TEST) if one.example.slice in trial.slices]
    settings, trained = system.settings_type(**plan.settings), Counter(snapshot.slices("train"))
    answers = predicted(snapshot, model, settings, [one.example.input for one in test])
    for name in trial.slices:
        inside = [one.example.slice == name for one in test]
        held, predictions = list(compress(test, inside)), list(compress(answers, inside))
        examples = [one.example for one in held]
        counts = problem.count(examples, predictions)
        about = {"experiment_id": experiment_id, "slice": name, "seed": plan.seed}
        output = about | {"prediction": predictions[0], "files": held[0].files}
        output |= {
            "input": problem.describe(examples[0].input),
            "reference": examples[0].references[0],
        }
        result = about | {
            key: model.facts[key] for key in ("system", "model_id", "steps", "seconds")
        }
        result |= {
            "n": len(held),
            "examples": trained[name],
            "eval_set_id": snapshot.content(*_TEST),
        }
        result |= {"synthetic": records.workspace.settings.synthetic}
        values = [
            {"metric": m.name, "signature": m.signature, "value": m.formula(counts[m.name].sum(0))}
            for m in problem.metrics
        ]
        for method, scored, key in unscored(records, experiment_id, trial):
            if scored == name:
                records.append("trial_outputs", [output | {"method": method}], key)
                records.append("trials", [result | v | {"method": method} for v in values], key)
