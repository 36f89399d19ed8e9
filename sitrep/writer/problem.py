"""Table to text: how any writer's reports are judged."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sitrep.checker.checker import Checker
from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Report
from sitrep.metrics.generation import TextMetrics
from sitrep.metrics.metric import Counts, Metric, rate, ratio
from sitrep.metrics.settings import MetricSettings
from sitrep.text.tokenizers import Tokenizer
from sitrep.writer.linearize import linearize
from sitrep.writer.writer import Writer


class TableToText:
    """The baseline is the templates. The words that they were learned with judge every model."""

    kind = "logs"
    input_type = Table

    def __init__(self, settings: MetricSettings) -> None:
        self._text = TextMetrics(Tokenizer(settings.tokenizer, settings.lowercase))
        self._baseline = Writer()
        precision = Metric("value-precision", "refs:best|values:2", ratio)
        self.metrics = (
            *self._text.metrics,
            precision,
            Metric("value-recall", "refs:best|values:2", ratio),
            Metric("proved", "per:statement", ratio),
            Metric("contradicted", "per:statement|with:unsupported", rate, counts_faults=True),
            Metric("omissions", "per:expected field", rate, counts_faults=True),
        )
        by_name = {metric.name: metric for metric in self.metrics}
        self.gate_metric, self.example_metric = by_name["bleu"], by_name["chrf"]
        self.safety_metric = precision

    def adopt(self, baseline: Path) -> None:
        self._baseline = Writer.load(baseline)

    def describe(self, input: Table) -> str:
        return linearize(input)

    def baseline(self, inputs: Sequence[Table]) -> list[str]:
        return [report.text for report in self._baseline.write(inputs)]

    def count(
        self, examples: Sequence[Example[Table]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        checker, loose = self._baseline.checker, self._baseline.loose_types
        rows = [
            _counts(checker, one, text)
            | ({"omissions": (0, 0)} if one.input.report_type in loose else {})
            for one, text in zip(examples, predictions, strict=True)
        ]
        own = (
            {name: np.array([row[name] for row in rows], float) for name in rows[0]} if rows else {}
        )
        return self._text.count(predictions, [example.references for example in examples]) | own


def _counts(checker: Checker, example: Example[Table], text: str) -> dict[str, tuple[int, int]]:
    """Values are counted against the reference that agrees best."""
    sheet = checker.sheet(example.input)
    report = checker.checked(Report(text), sheet)
    stated = _values(report)
    wanted = max(
        (_values(checker.checked(Report(own), sheet)) for own in example.references),
        key=lambda own: (len(own & stated) + 1) / (len(own) + len(stated) + 2),
    )
    expected = checker.lexicon.of(example.input.report_type).coverage.expected
    return {
        "value-precision": (len(stated & wanted), len(stated)),
        "value-recall": (len(stated & wanted), len(wanted)),
        "proved": (report.count("proved"), len(report.statements)),
        "contradicted": (report.count(*DOUBTED), len(report.statements)),
        "omissions": (
            sum(flag.kind == "omission" for flag in report.flags),
            len(sheet.columns.keys() & set(expected)),
        ),
    }


def _values(report: Report) -> set[object]:
    """Every value that a text states. A cell is the same value however it is spelled."""
    cells = {(v.field, v.derived if v.row is None else v.row) for v in report.values}
    return {*cells, *(one.text for one in report.statements if one.verdict in DOUBTED)}


PROBLEM = TableToText
