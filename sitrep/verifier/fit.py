"""Trains a verifier for whichever of its two jobs has examples, and saves it as one folder."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from sitrep.errors import InputError
from sitrep.example import Example
from sitrep.retriever.index import Index
from sitrep.table import Table
from sitrep.training.job import Job, Outcome
from sitrep.verifier.card import Card
from sitrep.verifier.claim_only import ClaimOnly
from sitrep.verifier.fit_claims import Labelled, fit_claims, shares
from sitrep.verifier.reports.fit import fit_reports
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.stages import Stages
from sitrep.verifier.statement import Answer, Statement

Examples = Sequence[Example[Statement]]

_REPORTS_SHARE = 1.5  # of the time budget, beside the shares of the claims' stages


def fit(
    train: Examples,
    dev: Examples,
    index: Path | None,
    folder: Path,
    settings: VerifierSettings,
    job: Job,
) -> Outcome:
    claims, sentences = _claims(train), _true_sentences(train)
    if settings.claim_only:
        judged, checked = False, False
    else:
        judged, checked = bool(claims), bool(sentences)
    stages = Stages(job, {"reports": _REPORTS_SHARE} | (shares(settings) if judged else {}))
    folder.mkdir(parents=True, exist_ok=True)
    baseline = _claim_only(claims, train, settings, job)
    checked = checked and fit_reports(
        sentences, _true_sentences(dev), folder, settings.reports, stages
    )
    learned = None
    if judged:
        documents = Index.load(index) if index else None
        learned = fit_claims(claims, _claims(dev), documents, folder, settings, stages)
    if not (learned or checked or settings.claim_only):
        why = "; ".join(stages.notes) or "there is no labelled claim and no report"
        raise InputError(f"No example is left to train on: {why}.")
    if stages.is_main:
        baseline.save(folder)
        Card(settings, learned, checked).save(folder)
    return stages.outcome()


def _claims(examples: Examples) -> Labelled:
    """Each once, without its given evidence, which its answer has too."""
    return list(
        dict.fromkeys(
            (Statement(one.input.text, one.input.question), Answer.loads(one.references[0]))
            for one in examples
            if not one.input.table
        )
    )


def _true_sentences(examples: Examples) -> list[tuple[Table, str]]:
    """Training makes its own false ones, and more of them."""
    return [
        (one.input.table, one.input.text)
        for one in examples
        if one.input.table and Answer.loads(one.references[0]).label == "supported"
    ]


def _claim_only(
    claims: Labelled, train: Examples, settings: VerifierSettings, job: Job
) -> ClaimOnly:
    reports = [one for one in train if one.input.table]
    drawn = Random(job.seed).sample(reports, min(len(reports), settings.reports.most_sentences))
    labelled = [*claims, *((one.input, Answer.loads(one.references[0])) for one in drawn)]
    return ClaimOnly.learn([s.query for s, _ in labelled], [a.label for _, a in labelled])
