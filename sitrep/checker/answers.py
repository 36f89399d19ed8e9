"""A checker's answers, in the form that its problem judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.checker.checker import Checker
from sitrep.checker.problem import Written, as_answer


@dataclass(frozen=True)
class CheckerModel:
    checker: Checker

    def predict(self, inputs: Sequence[Written]) -> list[str]:
        return [as_answer(self.checker.check(one.text, one.table)) for one in inputs]

    def strangeness(self, inputs: Sequence[Written]) -> Mapping[str, float]:
        return {}


def load(folder: Path) -> CheckerModel:
    return CheckerModel(Checker.load(folder))
