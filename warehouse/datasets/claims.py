"""Generated claims: made once for each version of a document, and kept in the records."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.claims.settings import ClaimSettings
from sitrep.data.documents import Claim, Document
from sitrep.training.upstream import load_analyser
from warehouse.datasets.corpus import live_documents
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace


@dataclass(frozen=True)
class Tally:
    documents: int = 0
    claims: int = 0
    rejections: tuple[tuple[str, int], ...] = ()
    unfinished: int = 0
    stopped: str = ""


def reply_cache(workspace: Workspace) -> Path:
    return workspace.scratch / "replies"


def claim_settings(workspace: Workspace) -> ClaimSettings:
    """With the folder of prompts found from the workspace."""
    settings = workspace.settings.claims
    prompts = settings.prompts and str(workspace.home / Path(settings.prompts).expanduser())
    return settings.model_copy(update={"prompts": prompts})


def _current(records: Records, documents: list[Document]) -> dict[str, dict[str, Any]]:
    versions = {one.doc_id: fingerprint(vars(one)) for one in documents}
    stored = records.read("claims")
    return {row["doc_id"]: row for row in stored if versions.get(row["doc_id"]) == row["version"]}


def generated_claims(records: Records, catalogue: Catalogue) -> Iterator[tuple[Claim, list[str]]]:
    """Those of the documents as they are now, each with its document's file."""
    documents = live_documents(records.workspace, catalogue)
    for doc_id, row in _current(records, [one for one, _ in documents.values()]).items():
        for claim in row["claims"]:
            yield Claim(**claim | {"evidence": tuple(claim["evidence"])}), documents[doc_id][1]


def due_documents(records: Records) -> list[tuple[Document, list[str]]]:
    """Those that the present generator has not seen as they are, each with its files."""
    workspace = records.workspace
    if not (documents := list(live_documents(workspace, Catalogue(records)).values())):
        return []
    generator = _generator(workspace)
    stored = _current(records, [one for one, _ in documents])
    done = {doc_id for doc_id, row in stored.items() if row["generator_id"] == generator}
    return [(one, files) for one, files in documents if one.doc_id not in done]


def _generator(workspace: Workspace) -> str:
    from sitrep.claims.generate import generator_id

    with workspace.with_pulled_models():
        settings = workspace.settings
        return generator_id(claim_settings(workspace), settings.language_model, settings.entailment)


def generate_due(records: Records) -> Tally:
    workspace = records.workspace
    with workspace.lock("claims"), workspace.with_pulled_models():
        if not (due := due_documents(records)):
            return Tally()
        from sitrep.claims.generate import generate_claims

        generator = _generator(workspace)
        parser = Releases(records, "parser").champion()
        analyser = load_analyser(parser.folder if parser else None)
        made = generate_claims(
            [one for one, _ in due],
            claim_settings(workspace),
            workspace.settings.language_model,
            reply_cache(workspace),
            analyser,
            workspace.settings.entailment,
        )
        rows: dict[str, dict[str, Any]] = {
            one.doc_id: {
                "doc_id": one.doc_id,
                "version": fingerprint(vars(one)),
                "generator_id": generator,
                "files": files,
                "claims": [],
                "rejections": [],
            }
            for one, files in due
        }
        for claim in made.claims:
            rows[claim.doc_id]["claims"].append(asdict(claim))
        reasons: Counter[str] = Counter()
        for doc_id, counts in made.rejections.items():
            rows[doc_id]["rejections"] = [{"reason": r, "count": n} for r, n in counts.items()]
            reasons.update(counts)
        finished = [row for doc_id, row in rows.items() if doc_id not in made.unfinished]
        records.append("claims", finished)
    claims = sum(len(row["claims"]) for row in finished)
    rejections = tuple(reasons.most_common())
    return Tally(len(finished), claims, rejections, len(made.unfinished), made.stopped or "")
