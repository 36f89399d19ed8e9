"""Trains a verifier on labelled claims, and saves it as one folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sitrep.artifacts.folders import include
from sitrep.artifacts.pretrained import locate
from sitrep.data.documents import PEOPLE
from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.search.index import Index
from sitrep.training.job import Job, Outcome
from sitrep.training.stages import Stages
from sitrep.verifier.card import ENTAILMENT, UNTUNED, Card, ClaimsCard
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.claims import open_entailment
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
        learned = _learned(claims, dev, documents, folder, settings, stages)
        if not learned:
            raise InputError(f"No example is left to train on: {'; '.join(stages.notes)}.")
    if stages.is_main:
        baseline.save(folder)
        Card(settings, learned).save(folder)
    return stages.outcome()


def _learned(
    claims: Labelled,
    dev: Examples,
    documents: Index | None,
    folder: Path,
    settings: VerifierSettings,
    stages: Stages,
) -> ClaimsCard | None:
    if not settings.entailment.pretrained:
        return fit_claims(claims, _claims(dev), documents, folder, settings, stages)
    source = locate(settings.entailment.pretrained)
    entailment = open_entailment(source, settings)
    if stages.is_main:
        include(source, folder / ENTAILMENT)
    # Generated claims are told apart by how they were made, so a gain on them proves nothing.
    by_people = _claims([one for one in dev if one.slice.startswith(PEOPLE)])
    fewest = settings.entailment.fewest_dev_claims
    if settings.method == "auto" and len(by_people) < fewest:
        stages.notes.append(
            f"the entailment model judges claims as it comes: training on top needs {fewest} "
            f"claims by people in dev, and there are {len(by_people)}"
        )
        return UNTUNED
    if settings.method == "entailment":
        return UNTUNED
    held = by_people if len(by_people) >= fewest else _claims(dev)
    return fit_claims(claims, held, documents, folder, settings, stages, entailment)


def _claims(examples: Examples) -> Labelled:
    """Each once, without its given evidence, which its answer has too."""
    return list(
        dict.fromkeys(
            (Statement(one.input.text, one.input.question), Answer.loads(one.references[0]))
            for one in examples
        )
    )
