"""`sitrep verify`."""

import logging
from dataclasses import asdict
from pathlib import Path

from cli.models import index_folder, model_folder
from cli.options import Format, Home, Model
from cli.output import print_records, warn_of_rows
from cli.workspaces import pulled_models, settings_or_defaults
from sitrep.data.documents import Claim
from sitrep.interface.errors import InputError
from sitrep.interface.progress import in_chunks
from sitrep.reading.claims import claim_of
from sitrep.reading.kinds import CLAIMS
from sitrep.reading.reader import read
from sitrep.verifier.verifier import NO_CLAIMS, Verifier

log = logging.getLogger(__name__)


def verify(
    file: Path,
    /,
    *,
    given: bool = False,
    model: Model = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Judge claims against the documents.

    Args:
        file: With claim_id, and claim or question and answer.
        given: Read only each claim's own evidence or doc_id.
    """
    claims = _read_claims(file)
    verifier = _open(home, model)
    if not verifier.judges_claims:
        raise InputError(NO_CLAIMS)
    if not given and not verifier.has_documents and any(claim.evidence for claim in claims):
        log.info("With no documents to search, each claim is judged on its own evidence.")
        given = True
    verdicts = [
        v for chunk in in_chunks(claims, "Verifying") for v in verifier.verify(chunk, given)
    ]
    records = [
        {"claim_id": claim.claim_id, "claim": claim.text, "question": claim.question}
        | asdict(verdict)
        for claim, verdict in zip(claims, verdicts, strict=True)
    ]
    if format == "table":
        for record, verdict in zip(records, verdicts, strict=True):
            lines = [f"{one.doc_id}: {one.text}" for one in verdict.evidence]
            record["evidence"] = "\n".join(filter(None, (*lines, verdict.note)))
        print_records("table", ("claim_id", "claim", "label", "confidence", "evidence"), records)
    else:
        columns = ("claim_id", "label", "confidence", "evidence", "note", "claim", "question")
        print_records(format, (*columns, "leaning"), records)


def _open(home: Home, model: Model) -> Verifier:
    """Until a verifier is released, the entailment model serves as it comes."""
    if folder := model_folder(home, model, "verifier"):
        return Verifier.load(folder, index_folder(home, model))
    settings = settings_or_defaults(home).systems["verifier"]
    if not settings.entailment.pretrained:
        raise InputError(
            "No verifier has been released yet. Ingest documents, then use `sitrep pull` or "
            "`sitrep run`. Or give --model."
        )
    with pulled_models(home):
        return Verifier.untuned(settings, index_folder(home, None))


def _read_claims(path: Path) -> list[Claim]:
    claims: list[Claim] = []
    problems: list[str] = []
    for batch in read(path, CLAIMS).batches():
        claims += map(claim_of, batch.rows.to_pylist())
        problems += (f"{path}, line {row.line}: {row.reason}" for row in batch.rejected)
    if not claims:
        raise InputError(f"No claim can be read. {problems[0]}")
    warn_of_rows(problems)
    return claims
