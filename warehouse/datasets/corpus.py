"""The corpus: documents, and the reports that people wrote, as the lake gave them at one moment.

A draft that nobody has reviewed is never in it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.artifacts import CORPUS
from schemas.settings import DEFAULT_SOURCE
from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.artifacts.manifest import verify
from sitrep.data.documents import Document
from warehouse.datasets.labelled_tables import reported_tables
from warehouse.intake.texts import live_texts, texts_of
from warehouse.store.artifacts import Artifact
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

_FILE = "documents.parquet"


@dataclass(frozen=True)
class Corpus:
    """Its facts fingerprint all its `content`, and its `documents` without the reports."""

    workspace: Workspace
    id: str

    @property
    def artifact(self) -> Artifact:
        return Artifact(self.workspace, "snapshots", self.id)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.artifact.facts

    def documents(self) -> list[Document]:
        verify(self.artifact.folder)
        table = pq.read_table(self.artifact.folder / _FILE).drop_columns("files")
        return [Document(**row) for row in table.to_pylist()]

    def files_of(self, doc_ids: Collection[str]) -> list[str]:
        table = pq.read_table(self.artifact.folder / _FILE, columns=["doc_id", "files"])
        return [f for row in table.to_pylist() if row["doc_id"] in doc_ids for f in row["files"]]


def lake_state(records: Records, catalogue: Catalogue, kinds: tuple[str, ...]) -> list[object]:
    """Changes whenever what the lake gives of these kinds may have."""
    state: list[object] = [(v.file_id, v.seq) for v in catalogue.live() if v.kind in kinds]
    for kind, record in (("reports", "corrections"), ("claims", "claims")):
        state += [path.name for path in records.files(record) if kind in kinds]
    return state


def take_corpus(workspace: Workspace) -> Corpus:
    """Use under the `lake` lock, with everything settled."""
    records = Records(workspace)
    catalogue, with_reports = Catalogue(records), workspace.settings.documents.include_reports
    state = lake_state(records, catalogue, ("documents", *("logs", "reports") * with_reports))
    corpus = Corpus(workspace, fingerprint("corpus", state, code_fingerprint(__name__)))
    if not corpus.artifact.is_reusable():
        documents = list(live_documents(workspace, catalogue).values())
        everything = documents + list(_reports(workspace, catalogue) if with_reports else ())
        listed = list({d.doc_id: vars(d) | {"files": files} for d, files in everything}.values())
        with corpus.artifact.create() as (folder, facts):
            pq.write_table(pa.Table.from_pylist(listed, CORPUS), folder / _FILE)
            facts.update(
                size=len(listed),
                content=fingerprint([vars(one) for one, _ in everything]),
                documents=fingerprint([vars(one) for one, _ in documents]),
                superseded=_superseded(workspace, catalogue, len(documents)),
                document_files=sorted({file for _, files in documents for file in files}),
                made_from=sorted({file for _, files in everything for file in files}),
            )
    return corpus


def live_documents(
    workspace: Workspace, catalogue: Catalogue
) -> dict[str, tuple[Document, list[str]]]:
    """Each with the file that it is from. Rows of a file that share an id are its paragraphs."""
    return {
        text.example_id: (
            Document(text.example_id, "\n\n".join(text.column("text")), text.rows[0]["title"]),
            [text.file_id],
        )
        for text in live_texts(workspace, catalogue, "documents")
    }


def _superseded(workspace: Workspace, catalogue: Catalogue, live: int) -> int:
    return sum(1 for v in catalogue.live("documents") for _ in texts_of(workspace, v)) - live


def _reports(workspace: Workspace, catalogue: Catalogue) -> Iterator[tuple[Document, list[str]]]:
    for one in reported_tables(workspace, catalogue, []):
        source, *ids = one.key
        name = "/".join(filter(None, ("report", source * (source != DEFAULT_SOURCE), *ids)))
        yield Document(name, one.reports[0]), one.files
