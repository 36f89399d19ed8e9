"""Evaluations: a model's answers and counts on dev and test, stored once and recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.options import Options
from sitrep.interface.progress import in_chunks
from sitrep.metrics.metric import Scores
from sitrep.metrics.uncertainty import margin
from sitrep.training.systems import entry
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.baselines import BASELINE, baseline_of
from warehouse.models.indexes import index_artifact, index_of, retriever_for, with_index
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records
from warehouse.store.releases import whole_model
from warehouse.store.workspace import Workspace

SPLITS = {"dev": ("dev",), "test": ("gate", "audit"), "gate": ("gate",), "audit": ("audit",)}
_HELD_OUT = ("dev", "gate", "audit")
_FILE = "answers.parquet"


def predicted(
    snapshot: Snapshot, model: Artifact, settings: Options, inputs: Sequence[Any]
) -> list[str]:
    with with_index(model, snapshot.system, snapshot.corpus) as folder:
        predict = entry(snapshot.system).system(settings).load(folder).predict
        chunks = in_chunks(inputs, f"Evaluating {model.id}")
        return [text for chunk in chunks for text in predict(chunk)]


def answer_all(
    workspace: Workspace, system: str, snapshot_id: str, model_ids: Sequence[str]
) -> None:
    """Store the answers of each model, so that nothing later has to load one."""
    snapshot = Snapshot(workspace, system, snapshot_id)
    for model_id in model_ids:
        _ = Evaluation(snapshot, model_id).answers


@dataclass(frozen=True)
class Evaluation:
    snapshot: Snapshot
    model_id: str

    @cached_property
    def artifact(self) -> Artifact:
        code = entry(self.snapshot.system).code("answers", "problem")
        signatures = [metric.signature for metric in self.snapshot.problem.metrics]
        workspace, content = self.snapshot.workspace, self.snapshot.content(*_HELD_OUT)
        if corpus := self.snapshot.corpus:
            code.append(index_artifact(corpus, self._retriever_id).id)
            if self.model_id == BASELINE:
                code.append(fingerprint(self._settings.model_dump(mode="json")))
        code += [baseline.id for baseline in [baseline_of(self.snapshot)] if baseline]
        name = fingerprint(self.model_id, content, signatures, code)
        return Artifact(workspace, "evaluations", name)

    @property
    def _settings(self) -> Options:
        return self.snapshot.workspace.settings.systems[self.snapshot.system]

    @property
    def _retriever_id(self) -> str | None:
        """The retriever's own baseline is BM25 alone."""
        found = retriever_for(self.snapshot.workspace, self.snapshot.system, self.model_id)
        return None if found == BASELINE else found

    @cached_property
    def answers(self) -> pa.Table:
        """A row for each example, with a column of counts for each metric."""
        if not self.artifact.is_reusable():
            answers = self._answer()
            with self.artifact.create() as (folder, facts):
                pq.write_table(answers, folder / _FILE)
                facts.update(system=self.snapshot.system, model_id=self.model_id)
                facts.update(made_from=self.snapshot.facts["made_from"])
        return pq.read_table(self.artifact.folder / _FILE)

    def _answer(self) -> pa.Table:
        """The served model answers, just as it does for users."""
        snapshot, problem = self.snapshot, self.snapshot.problem
        if baseline := baseline_of(snapshot):
            problem.adopt(baseline.folder)  # type: ignore[attr-defined]
        held = snapshot.held(*_HELD_OUT)
        examples = [one.example for one in held]
        inputs = [example.input for example in examples]
        if self.model_id == BASELINE:
            predictions = self._untrained(inputs) or problem.baseline(inputs)
        else:
            model = whole_model(snapshot.workspace, self.model_id)
            predictions = predicted(snapshot, model, self._settings, inputs)
        counts = problem.count(examples, predictions)
        own = problem.example_metric
        columns = {
            "split": [one.part for one in held],
            "slice": [example.slice for example in examples],
            "example_id": [example.example_id for example in examples],
            "group_id": [example.group for example in examples],
            "input": [problem.describe(example.input) for example in examples],
            "prediction": predictions,
            "reference": [example.references[0] for example in examples],
            "score": [own.formula(row) for row in counts[own.name]],
            "files": [one.files for one in held],
        }
        return pa.table(columns | {name: rows.tolist() for name, rows in counts.items()})

    def _untrained(self, inputs: Sequence[Any]) -> list[str] | None:
        snapshot = self.snapshot
        if not snapshot.corpus:
            return None
        index, _ = index_of(snapshot.corpus, self._retriever_id)
        with snapshot.workspace.with_pulled_models():
            model = entry(snapshot.system).system(self._settings).untrained(index.folder)
        chunks = in_chunks(inputs, "Evaluating the baseline")
        return [text for chunk in chunks for text in model.predict(chunk)] if model else None

    def scores(self, split: str) -> Scores:
        answers = self.answers
        metrics = self.snapshot.problem.metrics
        counts = {metric.name: np.array(answers[metric.name].to_pylist()) for metric in metrics}
        everything = Scores(answers["group_id"].to_pylist(), answers["slice"].to_pylist(), counts)
        return everything.where([part in SPLITS[split] for part in answers["split"].to_pylist()])

    def record(self, records: Records, role: str) -> None:
        """Add the metrics to this run's history. Predictions are stored only the first time."""
        about = {"system": self.snapshot.system, "model_id": self.model_id, "role": role}
        if role != BASELINE:
            answers = self.answers
            for name, value in about.items():
                answers = answers.append_column(name, pa.repeat(value, len(answers)))
            records.append_batches("predictions", [answers], key=self.artifact.id)
        rows = [about | row for row in self._metric_rows()]
        records.append("metrics", rows, key=f"{self.artifact.id}-{records.run_id}")

    def is_recorded(self, records: Records) -> bool:
        return records.has("metrics", self.artifact.id)

    def _metric_rows(self) -> Iterator[dict[str, Any]]:
        snapshot = self.snapshot
        for split, parts in SPLITS.items():
            whole = self.scores(split)
            left_out = sum(snapshot.facts["left_out"][part] for part in parts)
            for name, scores in ({**whole.by_slice(), "all": whole} if whole else {}).items():
                for metric in snapshot.problem.metrics:
                    value = scores.value(metric)
                    spread = margin(
                        metric.formula, scores.counts[metric.name], scores.groups, 0.025
                    )
                    yield {
                        "split": split,
                        "slice": name,
                        "metric": metric.name,
                        "value": value,
                        "low": None if spread is None else max(0, value - spread),
                        "high": None if spread is None else min(100, value + spread),
                        "n": len(scores),
                        "left_out": left_out if name == "all" else None,
                        "eval_set_id": snapshot.content(*parts),
                        "signature": metric.signature,
                        "synthetic": snapshot.workspace.settings.synthetic,
                    }
