"""A verifier's answers, in the form that its problem judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sitrep.data.documents import LABELS
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Answer, Statement
from sitrep.verifier.verifier import Verifier


@dataclass(frozen=True)
class VerifierModel:
    verifier: Verifier
    baseline: ClaimOnly | None

    def predict(self, inputs: Sequence[Statement]) -> list[str]:
        if not inputs:
            return []
        if not self.baseline:
            return [answer.dumps() for answer in self._answers(inputs)]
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


def load(folder: Path) -> VerifierModel:
    return VerifierModel(Verifier.load(folder), ClaimOnly.load(folder))


def untrained(settings: VerifierSettings, index: Path) -> VerifierModel | None:
    has_model = settings.entailment.pretrained
    return VerifierModel(Verifier.untuned(settings, index), None) if has_model else None
