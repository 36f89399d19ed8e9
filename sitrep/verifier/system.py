"""The verifier as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sitrep.data.documents import LABELS
from sitrep.data.example import Example
from sitrep.training.job import Job, Outcome
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Answer, Statement
from sitrep.verifier.verifier import Verifier


@dataclass(frozen=True)
class VerifierModel:
    verifier: Verifier
    baseline: ClaimOnly

    def predict(self, inputs: Sequence[Statement]) -> list[str]:
        if not inputs:
            return []
        odds = Calibration()(self.baseline.scores([one.query for one in inputs]))
        guesses = [Answer(LABELS[row.argmax()], confidence=float(row.max())) for row in odds]
        answers = guesses if self.verifier.card.settings.claim_only else self._answers(inputs)
        return [
            replace(answer, claim_only=guess.label).dumps()
            for answer, guess in zip(answers, guesses, strict=True)
        ]

    def strangeness(self, inputs: Sequence[Statement]) -> Mapping[str, float]:
        if not inputs:
            return {}
        return {"unlearned_statements": float(not self.verifier.judges_claims)}

    def _answers(self, inputs: Sequence[Statement]) -> list[Answer]:
        return [
            Answer(one.label, tuple(e.text for e in one.evidence), confidence=one.confidence)
            for one in self.verifier.judge(inputs)
        ]


@dataclass(frozen=True)
class VerifierSystem:
    settings: VerifierSettings

    def pretrained(self) -> Sequence[str]:
        return [self.settings.encoder.pretrained] if self.settings.encoder.pretrained else []

    def fit(
        self,
        train: Sequence[Example[Statement]],
        dev: Sequence[Example[Statement]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        from sitrep.verifier.fit import fit

        return fit(train, dev, upstream.get("index"), folder, self.settings, job)

    def load(self, folder: Path) -> VerifierModel:
        return VerifierModel(Verifier.load(folder), ClaimOnly.load(folder))


SYSTEM = VerifierSystem
