"""Questions to documents: how any retriever's rankings are judged."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from math import log2

import numpy as np

from sitrep.data.example import Example
from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.settings import MetricSettings

DEPTH = 10


def ndcg(ranking: Sequence[object], relevant: Collection[object]) -> float:
    gain = sum(1 / log2(rank) for rank, one in enumerate(ranking[:DEPTH], 2) if one in relevant)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(DEPTH, len(relevant))))


def recall(ranking: Sequence[object], relevant: Collection[object], top: int) -> float:
    return sum(one in relevant for one in ranking[:top]) / len(relevant)


_MEASURES = {"ndcg@10": ndcg} | {f"recall@{k}": partial(recall, top=k) for k in (1, 5, DEPTH)}
_METRICS = {name: ("fused", measure) for name, measure in _MEASURES.items()} | {
    f"{method}-{name}": (method, _MEASURES[name])
    for method in ("dense", "bm25")
    for name in ("ndcg@10", "recall@5")
}


class Retrieval:
    """A prediction is JSON: the doc_ids of the `fused`, `dense` and `bm25` rankings, best first."""

    kind = "queries"
    input_type = str
    metrics = tuple(Metric(name, "unit:document|gain:binary", ratio) for name in _METRICS)
    gate_metric = example_metric = metrics[0]
    safety_metric = None

    def __init__(self, settings: MetricSettings) -> None:
        """Rankings are not text, so no setting bears on them."""

    def describe(self, input: str) -> str:
        return input

    def baseline(self, inputs: Sequence[str]) -> list[str]:
        return ["{}"] * len(inputs)

    def count(
        self, examples: Sequence[Example[str]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        wanted = (set(example.references) for example in examples)
        pairs = list(zip(map(json.loads, predictions), wanted, strict=True))
        return {
            name: np.array(
                [(measure(found.get(method, []), relevant), 1.0) for found, relevant in pairs]
            ).reshape(-1, 2)
            for name, (method, measure) in _METRICS.items()
        }


PROBLEM = Retrieval
