"""How a checker is judged: on people's reports, as they are and with one number changed.

Numbers are found and changed by the patterns here, which the checker does not use.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from sitrep.checker.checker import Checker
from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Report
from sitrep.metrics.metric import Counts, Metric, rate, ratio
from sitrep.metrics.settings import MetricSettings

_DIGITS = re.compile(r"(?<![A-Za-z\d.,-])\d+(?:[.,]\d+)*")
_MOST_CHANGED = 3


@dataclass(frozen=True)
class Written:
    """A report, with its table."""

    table: Table
    text: str


def examples_of(table: Table, reports: Sequence[str], changed: bool) -> Iterator[Example[Written]]:
    """A true report's reference is []; a changed one's is the span of the change."""
    for text in reports:
        yield Example(Written(table, text), ("[]",), slice=table.report_type)
        numbers, random = list(_DIGITS.finditer(text)), Random(text)
        for number in random.sample(numbers, min(len(numbers), _MOST_CHANGED)) if changed else ():
            others = [
                own[0] for own in numbers if own[0] != number[0] and len(own[0]) == len(number[0])
            ]
            # Another of the report's numbers is the likeliest mistake, and the hardest to see.
            new = (
                random.choice(others)
                if others and random.random() < 0.5
                else _nudged(number[0], random)
            )
            false = text[: number.start()] + new + text[number.end() :]
            span = json.dumps([number.start(), number.end()])
            yield Example(Written(table, false), (span,), slice=table.report_type)


def _nudged(number: str, random: Random) -> str:
    last = len(number.rstrip("0.,") or "0") - 1
    return f"{number[:last]}{(int(number[last]) + random.randint(2, 8)) % 10}{number[last + 1 :]}"


def as_answer(report: Report) -> str:
    judged = [(one.start, one.end, one.verdict, one.text) for one in report.statements]
    return json.dumps(judged, ensure_ascii=False)


def _balanced(counts: Counts) -> float:
    return (ratio(counts[:2]) + ratio(counts[2:])) / 2


class StatementChecking:
    kind = "reports"
    input_type = Written

    def __init__(self, settings: MetricSettings | None = None) -> None:
        self.metrics = (
            Metric("accuracy", "mean:true reports,changed numbers|changes:1", _balanced),
            Metric("proved", "per:number of a true report", ratio),
            Metric("doubted", "per:statement of a true report", rate),
            Metric("caught", "per:changed number|changes:1", ratio),
            Metric("not-vouched", "per:changed number|changes:1", ratio),
        )
        self.gate_metric = self.example_metric = self.metrics[0]
        self.safety_metric = self.metrics[-1]

    def describe(self, input: Written) -> str:
        rows = (" | ".join(row) for row in (input.table.fields, *input.table.rows))
        return "\n".join((input.text, *rows))

    def baseline(self, inputs: Sequence[Written]) -> list[str]:
        """The checker with no training."""
        return [as_answer(Checker().check(one.text, one.table)) for one in inputs]

    def count(
        self, examples: Sequence[Example[Written]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        rows = list(map(_counts, examples, predictions))
        return {m.name: np.array([row[m.name] for row in rows], float) for m in self.metrics}


def _counts(example: Example[Written], prediction: str) -> dict[str, tuple[float, ...]]:
    """Accuracy gives a number a point for the right verdict, and half for none."""
    judged = json.loads(prediction)

    def verdicts(start: int, end: int) -> set[str]:
        return {verdict for a, b, verdict, _ in judged if a < end and start < b}

    def points(own: set[str]) -> float:
        return 0 if own & set(DOUBTED) else 1 if "proved" in own else 0.5

    if changed := json.loads(example.references[0]):
        right = 1 - points(verdicts(*changed))
        found = {"caught": (right == 1, 1), "not-vouched": (right > 0, 1)}
        return {"accuracy": (0, 0, right, 1), "proved": (0, 0), "doubted": (0, 0), **found}
    numbers = [points(verdicts(*own.span())) for own in _DIGITS.finditer(example.input.text)]
    return {
        "accuracy": (sum(numbers), len(numbers), 0, 0),
        "proved": (numbers.count(1), len(numbers)),
        "doubted": (sum(one[2] in DOUBTED for one in judged), len(judged)),
        "caught": (0, 0),
        "not-vouched": (0, 0),
    }


PROBLEM = StatementChecking
