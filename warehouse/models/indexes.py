"""Indexes: a corpus as one retriever sees it, made from the index before it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.artifacts.folders import include
from sitrep.artifacts.pretrained import locate
from sitrep.interface.errors import DamagedError
from warehouse.datasets.admission import settle
from warehouse.datasets.corpus import Corpus, take_corpus
from warehouse.store.artifacts import Artifact, stored
from warehouse.store.records import Records
from warehouse.store.releases import Releases, whole_model
from warehouse.store.workspace import Workspace

INDEX = "index"


def index_artifact(corpus: Corpus, retriever_id: str | None) -> Artifact:
    code = code_fingerprint("sitrep.search.index")
    folder = _reranker(corpus.workspace)
    files = sorted(filter(Path.is_file, folder.iterdir())) if folder else ()
    stamps = [(one.name, one.stat().st_size, one.stat().st_mtime_ns) for one in files]
    name = fingerprint(corpus.facts["content"], retriever_id, code, stamps)
    return Artifact(corpus.workspace, "indexes", name)


def _reranker(workspace: Workspace) -> Path | None:
    if not (name := workspace.settings.systems["retriever"].reranker.pretrained):
        return None
    with workspace.with_pulled_models():
        return locate(
            name, 'Set retriever.reranker.pretrained to a folder that holds it, or to "".'
        )


def index_of(corpus: Corpus, retriever_id: str | None) -> tuple[Artifact, bool]:
    """The index, and whether it is new. With no retriever it has BM25 alone."""
    workspace, index = corpus.workspace, index_artifact(corpus, retriever_id)
    with workspace.lock(f"index of {retriever_id or 'terms'}"):
        if index.is_reusable():
            return index, False
        from sitrep.search.index import build_index

        older = list(indexes_by(workspace, retriever_id))
        earlier = older.pop() if older else None
        retriever = whole_model(workspace, retriever_id).folder if retriever_id else None
        basis = earlier.folder if earlier and not earlier.damage() else None
        with index.create() as (folder, facts):
            report = build_index(corpus.documents(), folder, retriever, basis, _reranker(workspace))
            facts.update(retriever_id=retriever_id, counts=asdict(report))
            facts.update(made_from=corpus.facts["made_from"])
        # The last one stays, since a command may be reading it. A month of them would fill a disk.
        for artifact in older:
            workspace.remove(artifact.folder)
    return index, True


def indexes_by(workspace: Workspace, retriever_id: str | None) -> Iterator[Artifact]:
    for index in sorted(stored(workspace, "indexes"), key=lambda one: one.folder.stat().st_mtime):
        with suppress(DamagedError):
            if index.facts["retriever_id"] == retriever_id:
                yield index


def current_corpus(records: Records) -> Corpus:
    with records.workspace.lock("lake"):
        settle(records)
        return take_corpus(records.workspace)


def serving_retriever(records: Records) -> str | None:
    return Releases(records, "retriever").standing().champion_id


def awaits_encoding(records: Records) -> bool:
    """Whether the champion's encoder has documents to read."""
    retriever_id = serving_retriever(records)
    return bool(retriever_id) and needs_encoder(current_corpus(records), retriever_id)


def needs_encoder(corpus: Corpus, retriever_id: str | None) -> bool:
    is_due = retriever_id and corpus.facts["size"]
    return bool(is_due) and not index_artifact(corpus, retriever_id).folder.exists()


def retriever_for(workspace: Workspace, system: str, model_id: str) -> str | None:
    """A retriever searches with itself, and every other model with the champion."""
    return model_id if system == "retriever" else serving_retriever(Records(workspace))


@contextmanager
def with_index(model: Artifact, system: str, corpus: Corpus | None) -> Iterator[Path]:
    """The model's folder as it is served and exported: with its index, where it reads documents."""
    if corpus is None:
        yield model.folder
        return
    index, _ = index_of(corpus, retriever_for(model.workspace, system, model.id))
    with model.workspace.staging() as area:
        include(model.folder, area / model.id)
        include(index.folder, area / model.id / INDEX)
        yield area / model.id
