"""Document to summary: how any summarizer is judged."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.facts.forms import CODE
from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.rouge import rouge
from sitrep.metrics.settings import MetricSettings
from sitrep.text.sentences import split_sentences
from sitrep.text.tokenizers import Tokenizer

_ROUGES = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")
_LEAD = 3


class Summarization:
    kind = "summaries"
    input_type = Document

    def __init__(self, settings: MetricSettings) -> None:
        self._tokenize = Tokenizer(settings.tokenizer, settings.lowercase)
        signature = f"refs:average|{self._tokenize.signature}|lines:sentences|f1"
        rouges = {name: Metric(name, signature, ratio) for name in _ROUGES}
        self.safety_metric = Metric("value-precision", "against:source|values:1", ratio)
        self.metrics = (*rouges.values(), self.safety_metric)
        # SU4 rewards both the words and their order, and is seldom 0 on a short summary.
        self.gate_metric = self.example_metric = rouges["rouge-su4"]

    def describe(self, input: Document) -> str:
        return "\n".join(filter(None, (input.title, input.text)))

    def baseline(self, inputs: Sequence[Document]) -> list[str]:
        return ["\n".join(split_sentences(document.text)[:_LEAD]) for document in inputs]

    def count(
        self, examples: Sequence[Example[Document]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        rows: dict[str, list[tuple[float, float]]] = {metric.name: [] for metric in self.metrics}
        for example, prediction in zip(examples, predictions, strict=True):
            texts = [split_sentences(text) for text in (prediction, *example.references)]
            tokens = iter(self._tokenize([sentence for text in texts for sentence in text]))
            candidate, *references = (list(islice(tokens, len(text))) for text in texts)
            for name in _ROUGES:
                rows[name].append((rouge(name, candidate, references).f, 1))
            stated, known = _values(prediction), _values(self.describe(example.input))
            rows["value-precision"].append((len(stated & known), len(stated)))
        return {name: np.array(own, dtype=float).reshape(-1, 2) for name, own in rows.items()}


def _values(text: str) -> set[str]:
    return {match[0].replace(",", "") for match in CODE.finditer(text)}


PROBLEM = Summarization
