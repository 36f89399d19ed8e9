"""Everything that a trained verifier knows apart from its weights: `verifier.json`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.errors import DamagedError, InputError
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.settings import MethodName, VerifierSettings
from sitrep.verifier.tfidf import TfIdf

_FILE = "verifier.json"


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


@dataclass(frozen=True)
class Card:
    """`claims` is None, and `reports` False, for a job that it had no examples of."""

    settings: VerifierSettings
    claims: ClaimsCard | None
    reports: bool

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(TypeAdapter(Card).dump_json(self))

    @staticmethod
    def load(folder: Path) -> Card:
        path = folder / _FILE
        if not path.is_file():
            raise InputError(
                f"{folder} holds no verifier. Make one with `sitrep export verifier DIR`."
            )
        try:
            return TypeAdapter(Card).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
