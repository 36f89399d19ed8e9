"""The checker as the pipeline sees it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.checker.card import Card
from sitrep.checker.checker import Checker
from sitrep.checker.learning import learn
from sitrep.checker.problem import Written, as_answer
from sitrep.checker.settings import CheckerSettings
from sitrep.data.example import Example
from sitrep.training.job import Job, Outcome


@dataclass(frozen=True)
class CheckerModel:
    checker: Checker

    def predict(self, inputs: Sequence[Written]) -> list[str]:
        return [as_answer(self.checker.check(one.text, one.table)) for one in inputs]

    def strangeness(self, inputs: Sequence[Written]) -> Mapping[str, float]:
        return {}


@dataclass(frozen=True)
class CheckerSystem:
    settings: CheckerSettings

    def pretrained(self) -> Sequence[str]:
        return []

    def fit(
        self,
        train: Sequence[Example[Written]],
        dev: Sequence[Example[Written]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        began = time.monotonic()
        reports = [Example(one.input.table, (one.input.text,)) for one in train]
        lexicon = learn(reports, self.settings.lexicon, self.settings.most_reports)
        folder.mkdir(parents=True, exist_ok=True)
        Card(lexicon).save(folder)
        usages = lexicon.types.values()
        words = sum(len(one.words) + len(one.senses) + len(one.superlatives) for one in usages)
        note = f"{words} wordings learned for {len(usages)} report types"
        return Outcome(0, time.monotonic() - began, "steps", None, notes=(note,))

    def load(self, folder: Path) -> CheckerModel:
        return CheckerModel(Checker.load(folder))


SYSTEM = CheckerSystem
