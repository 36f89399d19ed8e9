"""Everything that a trained verifier knows apart from its weights: `verifier.json`."""

from __future__ import annotations

from dataclasses import dataclass

from sitrep.artifacts.cards import SystemCard
from sitrep.text.tfidf import TfIdf
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.settings import MethodName, VerifierSettings

ENTAILMENT = "entailment"  # the folder in which a verifier has its entailment model


@dataclass(frozen=True)
class Tuning:
    """What dev chose. `accuracies` are its reasons, from 0 to 100."""

    method: MethodName
    calibrations: dict[MethodName, Calibration]
    accuracies: dict[MethodName, float]
    margin: float | None = None


@dataclass(frozen=True)
class ClaimsCard:
    tfidf: TfIdf
    tuning: Tuning


# The entailment model as it comes, with nothing learned.
UNTUNED = ClaimsCard(TfIdf(0, {}), Tuning("entailment", {"entailment": Calibration()}, {}))


@dataclass(frozen=True)
class Card(SystemCard):
    """`claims` is None for the claim-only baseline, and in an old folder that learned none."""

    system = "verifier"

    settings: VerifierSettings
    claims: ClaimsCard | None
