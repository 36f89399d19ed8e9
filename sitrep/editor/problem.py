"""Text editing: how any editor's output is judged."""

from collections.abc import Sequence

import numpy as np

from sitrep.data.edit_requests import EditRequest
from sitrep.data.example import Example
from sitrep.editor.difference import difference
from sitrep.editor.protection import violation
from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.sari import Sari
from sitrep.metrics.scoring import score
from sitrep.metrics.settings import MetricSettings
from sitrep.text.tokenizers import Tokenizer


class TextEditing:
    kind = "edits"
    input_type = EditRequest

    def __init__(self, settings: MetricSettings) -> None:
        self._tokenizer = settings.tokenizer
        signature = f"refs:all|{Tokenizer(settings.tokenizer, lowercase=True).signature}|delete:f1"
        self.gate_metric = self.example_metric = Metric("sari", signature, ratio)
        self.safety_metric = Metric("values-kept", "protection:2", ratio)
        self.metrics = (
            Metric("exact", "refs:any|case:mixed|spaces:folded", ratio),
            self.gate_metric,
            *(Metric(f"sari-{part}", signature, ratio) for part in Sari._fields),
            Metric("f0.5", "refs:best|edits:words", _f_half),
            Metric("unchanged", "spaces:kept", ratio),
            self.safety_metric,
        )

    def describe(self, input: EditRequest) -> str:
        return f"{input.task}: {input.text}"

    def baseline(self, inputs: Sequence[EditRequest]) -> list[str]:
        return [one.text for one in inputs]

    def count(
        self, examples: Sequence[Example[EditRequest]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        rows = [self._counts(*both) for both in zip(examples, predictions, strict=True)]
        return {m.name: np.array([row[m.name] for row in rows], dtype=float) for m in self.metrics}

    def _counts(self, example: Example[EditRequest], text: str) -> dict[str, tuple[float, ...]]:
        source, targets = example.input.text, example.references
        sari = score("sari", [text], [targets], sources=[source], tokenizer=self._tokenizer)
        made = set(difference(source, text))
        wanted = [set(difference(source, target)) for target in targets]
        edits = [(len(made & own), len(made), len(own)) for own in wanted]
        return {
            "exact": (text.split() in map(str.split, targets), 1),
            "sari": (sari.value / 100, 1),
            **{f"sari-{part}": (value / 100, 1) for part, value in sari.parts.items()},
            "f0.5": max(edits, key=lambda counts: (_f_half(np.array(counts)), -counts[2])),
            "unchanged": (text == source, 1),
            "values-kept": (violation(source, text, example.input.task) is None, 1),
        }


def _f_half(counts: Counts) -> float:
    """Of `(right, made, wanted)` edits. Precision counts twice as much as recall."""
    right, made, wanted = counts
    return float(100 * 1.25 * right / (made + 0.25 * wanted)) if made or wanted else 100.0


PROBLEM = TextEditing
