"""`sitrep claims`."""

import logging
import tempfile
from collections import Counter
from pathlib import Path

from cli.models import champion_folder
from cli.options import Format, Home
from cli.output import print_records
from cli.workspaces import pulled_models, settings_or_defaults
from flows.server.connection import prefect_for
from sitrep.data.documents import Claim, Document
from sitrep.reading.files import find_files
from sitrep.reading.kinds import DOCUMENTS
from sitrep.reading.reader import read
from sitrep.training.upstream import load_analyser
from warehouse.datasets.claims import claim_settings, generated_claims, reply_cache
from warehouse.intake.screening import screen
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_COLUMNS = ("claim_id", "question", "answer", "label", "doc_id", "evidence", "generator")


def claims(*paths: Path, format: Format = "table", home: Home = None) -> None:
    """Generate claims from documents, and list them.

    Args:
        paths: Documents. By default those that are ingested.
    """
    made = _of_files(paths, home) if paths else _of_workspace(home)
    if not made:
        log.warning("There are no claims. They are made from the documents in inbox/documents.")
    records = (vars(claim) | {"answer": claim.text} for claim in made)
    print_records(format, _COLUMNS[:5] if format == "table" else _COLUMNS, records)


def _of_workspace(home: Home) -> list[Claim]:
    workspace = Workspace.open(home)
    _ = workspace.settings
    with prefect_for(workspace):
        from flows.documents import claims as flow

        flow(str(workspace.home))
    records = Records(workspace)
    return [claim for claim, _ in generated_claims(records, Catalogue(records))]


def _of_files(paths: tuple[Path, ...], home: Home) -> list[Claim]:
    """Nothing is stored but a language model's replies, and those only in a workspace."""
    from sitrep.claims.generate import generate_claims

    settings, workspace = settings_or_defaults(home), Workspace.find(home)
    documents = []
    for path in find_files(paths):
        for part in screen(read(path, DOCUMENTS, settings.source_for(path)[1])):
            documents += [Document(**row) for row in part.rows.to_pylist()]
            for bad in part.bad:
                log.warning("%s, line %d is left out: %s.", path, bad.line, bad.reason)
    analyser = load_analyser(champion_folder(home, "parser"))
    with tempfile.TemporaryDirectory() as cache, pulled_models(home):
        made = generate_claims(
            documents,
            claim_settings(workspace) if workspace else settings.claims,
            settings.language_model,
            reply_cache(workspace) if workspace else Path(cache),
            analyser,
            settings.entailment,
        )
    for reason, count in sum(map(Counter, made.rejections.values()), Counter()).most_common():
        log.info("Rejected, %s: %d.", reason, count)
    if made.unfinished:
        log.warning("%d documents are unfinished. %s", len(made.unfinished), made.stopped)
    return list(made.claims)
