"""Table to text: how any writer's reports are judged."""

from collections.abc import Sequence

import numpy as np

from sitrep.example import Example
from sitrep.metrics.generation import TextMetrics
from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.settings import MetricSettings
from sitrep.table import Table
from sitrep.text.tokenizers import Tokenizer
from sitrep.writer.linearize import linearize
from sitrep.writer.mentions import index, stated_values
from sitrep.writer.readout import read_out


class TableToText:
    kind = "logs"
    input_type = Table

    def __init__(self, settings: MetricSettings) -> None:
        self._text = TextMetrics(Tokenizer(settings.tokenizer, settings.lowercase))
        precision = Metric("value-precision", "refs:best|values:1", ratio)
        recall = Metric("value-recall", "refs:best|values:1", ratio)
        self.metrics = (*self._text.metrics, precision, recall)
        by_name = {metric.name: metric for metric in self.metrics}
        self.gate_metric, self.example_metric = by_name["bleu"], by_name["chrf"]
        self.safety_metric = precision

    def describe(self, input: Table) -> str:
        return linearize(input)

    def baseline(self, inputs: Sequence[Table]) -> list[str]:
        return [read_out(table).text for table in inputs]

    def count(
        self, examples: Sequence[Example[Table]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        values = np.array(list(map(_value_counts, examples, predictions)), dtype=float)
        return self._text.count(predictions, [example.references for example in examples]) | {
            "value-precision": values[:, [0, 1]],
            "value-recall": values[:, [0, 2]],
        }


def _value_counts(example: Example[Table], prediction: str) -> tuple[int, int, int]:
    """Shared, stated and wanted values, against the reference that agrees best."""
    known = index(example.input)
    stated = stated_values(prediction, known)
    wanted = max(
        (stated_values(reference, known) for reference in example.references),
        key=lambda own: (len(own & stated) + 1) / (len(own) + len(stated) + 2),
    )
    return len(stated & wanted), len(stated), len(wanted)


PROBLEM = TableToText
