"""Trains a verifier on labelled claims, and saves it as one folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.search.index import Index
from sitrep.training.job import Job, Outcome
from sitrep.training.stages import Stages
from sitrep.verifier.card import Card
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.fit_claims import Labelled, fit_claims, shares
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Answer, Statement

Examples = Sequence[Example[Statement]]


def fit(
    train: Examples,
    dev: Examples,
    upstream: Mapping[str, Path],
    folder: Path,
    settings: VerifierSettings,
    job: Job,
) -> Outcome:
    if not (claims := _claims(train)):
        raise InputError("No example is left to train on: there is no labelled claim.")
    stages = Stages(job, shares(settings))
    folder.mkdir(parents=True, exist_ok=True)
    baseline = ClaimOnly.learn([s.query for s, _ in claims], [a.label for _, a in claims])
    learned = None
    if not settings.claim_only:
        documents = Index.load(upstream["index"]) if "index" in upstream else None
        learned = fit_claims(claims, _claims(dev), documents, folder, settings, stages)
        if not learned:
            raise InputError(f"No example is left to train on: {'; '.join(stages.notes)}.")
    if stages.is_main:
        baseline.save(folder)
        Card(settings, learned).save(folder)
    return stages.outcome()


def _claims(examples: Examples) -> Labelled:
    """Each once, without its given evidence, which its answer has too."""
    return list(
        dict.fromkeys(
            (Statement(one.input.text, one.input.question), Answer.loads(one.references[0]))
            for one in examples
        )
    )
