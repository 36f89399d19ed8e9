"""`verify`."""

import logging
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from cli.models import index_folder, model_folder
from cli.output import print_records
from sitrep.data.documents import Claim
from sitrep.interface.errors import InputError
from sitrep.interface.progress import in_chunks
from sitrep.reading.claims import claim_of
from sitrep.reading.kinds import CLAIMS
from sitrep.reading.reader import read
from sitrep.verifier.verifier import NO_CLAIMS, Verifier

log = logging.getLogger(__name__)

_MOST_WARNINGS = 20


def verify(arguments: Namespace) -> None:
    claims = _read_claims(arguments.file)
    if not (folder := model_folder(arguments, "verifier")):
        raise InputError(
            "No verifier has been released yet. Ingest documents and `sitrep run`, or give --model."
        )
    verifier = Verifier.load(folder, index_folder(arguments))
    if not verifier.judges_claims:
        raise InputError(NO_CLAIMS)
    given = arguments.given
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
    if arguments.format == "table":
        for record, verdict in zip(records, verdicts, strict=True):
            lines = [f"{one.doc_id}: {one.text}" for one in verdict.evidence]
            record["evidence"] = "\n".join(filter(None, (*lines, verdict.note)))
        print_records("table", ("claim_id", "claim", "label", "confidence", "evidence"), records)
    else:
        columns = ("claim_id", "label", "confidence", "evidence", "note", "claim", "question")
        print_records(arguments.format, columns, records)


def _read_claims(path: Path) -> list[Claim]:
    claims: list[Claim] = []
    problems: list[str] = []
    for batch in read(path, CLAIMS).batches():
        claims += map(claim_of, batch.rows.to_pylist())
        problems += (f"{path}, line {row.line}: {row.reason}" for row in batch.rejected)
    if not claims:
        raise InputError(f"No claim can be read. {problems[0]}")
    for problem in problems[:_MOST_WARNINGS]:
        log.warning("A row is left out. %s", problem)
    if len(problems) > _MOST_WARNINGS:
        log.warning("%d rows are left out in all.", len(problems))
    return claims
