"""Fact verification: how any verifier's verdicts and evidence are judged."""

from collections.abc import Sequence

import numpy as np

from sitrep.data.example import Example
from sitrep.metrics.metric import Counts, Metric
from sitrep.metrics.settings import MetricSettings
from sitrep.verifier.statement import Answer, Statement, overlap

_FEVER_PIECES = 5


def _share(counts: Counts) -> float:
    """With nothing to count, as where no deciding sentence is known, it is 0."""
    return float(100 * counts[0] / counts[1]) if counts[1] else 0.0


def f1(counts: Counts) -> float:
    precision, recall = _share(counts[:2]), _share(counts[2:])
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


class FactVerification:
    kind = "claims"
    input_type = Statement

    def __init__(self, settings: MetricSettings | None = None) -> None:
        evidence = "match:contains|average:micro"
        self.metrics = (
            Metric("accuracy", "labels:3", _share),
            Metric("claim-only-accuracy", "labels:3", _share),
            Metric("supported-recall", "labels:3", _share),
            Metric("refuted-recall", "labels:3", _share),
            Metric("evidence-precision", evidence, _share),
            Metric("evidence-recall", evidence, _share),
            Metric("evidence-f1", evidence, f1),
            Metric("fever", f"match:contains|pieces:{_FEVER_PIECES}", _share),
            Metric("one-minus-brier", "label:top", _share),
        )
        self.gate_metric, self.example_metric = self.metrics[0], self.metrics[-2]
        self.safety_metric = None

    def describe(self, input: Statement) -> str:
        return "\n".join((input.query, *input.evidence))

    def baseline(self, inputs: Sequence[Statement]) -> list[str]:
        return [Answer("supported", confidence=0.5, claim_only="supported").dumps()] * len(inputs)

    def count(
        self, examples: Sequence[Example[Statement]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        rows = [
            counts(Answer.loads(example.references[0]), Answer.loads(prediction))
            for example, prediction in zip(examples, predictions, strict=True)
        ]
        return {m.name: np.array([row[m.name] for row in rows], float) for m in self.metrics}


def counts(wanted: Answer, said: Answer) -> dict[str, tuple[float, ...]]:
    """Evidence counts only where the deciding sentences are known."""
    right = said.label == wanted.label
    gold = wanted.evidence if wanted.label != "not_enough_info" else ()
    hits = np.array([[overlap(p, g) for g in gold] for p in said.evidence], bool)
    hits = hits.reshape(len(said.evidence), len(gold))
    precision = (hits.any(1).sum(), len(said.evidence) if gold else 0)
    recall = (hits.any(0).sum(), len(gold))
    supported, refuted = wanted.label == "supported", wanted.label == "refuted"
    return {
        "accuracy": (right, 1),
        "claim-only-accuracy": (said.claim_only == wanted.label, 1),
        "supported-recall": (right and supported, supported),
        "refuted-recall": (right and refuted, refuted),
        "evidence-precision": precision,
        "evidence-recall": recall,
        "evidence-f1": precision + recall,
        "fever": (right and bool(hits[:_FEVER_PIECES].any(0).all()), 1),
        "one-minus-brier": (1 - (said.confidence - right) ** 2, 1),
    }


PROBLEM = FactVerification
