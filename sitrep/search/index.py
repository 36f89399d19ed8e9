"""Builds a self-contained index of documents, and searches it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from sitrep.artifacts.folders import include
from sitrep.artifacts.manifest import verify_if_sealed
from sitrep.data.documents import Document
from sitrep.interface.errors import DamagedError, InputError, SitrepError
from sitrep.search.card import Card, encoder_id
from sitrep.search.fusion import Match, best_documents, scale_bm25
from sitrep.search.index_files import BM25, DENSE, RERANKER, Contents, read_passages, write_passages
from sitrep.search.lexical import Lexical
from sitrep.search.passages import Passages
from sitrep.search.reranking import DEPTH, Ranking, reranked
from sitrep.text.terms import terms
from sitrep.text.tfidf import TfIdf

if TYPE_CHECKING:
    from sitrep.search.dense import Dense
    from sitrep.text.reranker import Reranker

log = logging.getLogger(__name__)

Method = Literal["fused", "dense", "bm25"]


@dataclass(frozen=True)
class Hit:
    """A document, and its best `passage`, which is `text[start:end]`.

    `score` orders one query's hits, and the first is high however poor it is. `relevance`, from 0
    to 1, is the share of the query's terms in the passage or title, and compares across queries.
    """

    doc_id: str
    score: float
    passage: str
    relevance: float
    start: int
    end: int


@dataclass(frozen=True)
class IndexReport:
    """`encoded`, `reused` and `removed` count passages' vectors, so BM25 alone has none."""

    documents: int
    passages: int
    encoded: int = 0
    reused: int = 0
    removed: int = 0


class Index:
    def __init__(self, folder: Path, contents: Contents) -> None:
        self._folder, self._passages = folder, read_passages(folder)
        self.encoder_id, self.dense_weight = contents.encoder_id, contents.dense_weight
        self.documents: Sequence[Document] = self._passages.documents
        self._by_id = {document.doc_id: document for document in self.documents}

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        """An index's folder, or an exported model's, which has one in `index/`."""
        folder = Path(folder)
        if (folder / "index" / "index.json").is_file():
            folder /= "index"
        contents = Contents.read(folder)
        contents.verify(folder)
        return cls(folder, contents)

    def document(self, doc_id: str) -> Document:
        if doc_id not in self._by_id:
            raise InputError(f"The index has no document {doc_id}.")
        return self._by_id[doc_id]

    def search(
        self, queries: Sequence[str], top: int = 10, method: Method = "fused", rerank: bool = True
    ) -> list[list[Hit]]:
        """Up to `top` documents for each query, best first. Only `fused` is reranked."""
        if isinstance(queries, str) or top < 1 or method not in self._weights:
            raise InputError("Give a list of queries, a `top` above 0, and fused, dense or bm25.")
        if method == "dense" and not self.encoder_id:
            raise InputError("This index has no encoder, since no retriever has been trained.")
        weight, depth = self._weights[method], max(top, DEPTH)
        found = [self._ranking(m, weight, depth) for m in self._matches(queries, top, weight > 0)]
        if rerank and method == "fused":
            found = self._reranked(queries, found)
        return [self._hits(query, own[:top]) for query, own in zip(queries, found, strict=True)]

    def rankings(self, queries: Sequence[str], top: int = 10) -> list[dict[str, list[str]]]:
        """For each query, the doc_ids that each method finds."""
        found = [
            {name: self._ranking(match, w, max(top, DEPTH)) for name, w in self._weights.items()}
            for match in self._matches(queries, top, self.encoder_id is not None)
        ]
        fused, owners = self._reranked(queries, [o["fused"] for o in found]), self._passages.owners
        return [
            {
                method: [self.documents[owners[passage]].doc_id for passage, _ in ranking[:top]]
                for method, ranking in (own | {"fused": best}).items()
            }
            for own, best in zip(found, fused, strict=True)
        ]

    @cached_property
    def reranker(self) -> "Reranker | None":
        if not (folder := self._folder / RERANKER).is_dir():
            return None
        from sitrep.text.reranker import Reranker
        from sitrep.training.device import best_device, has_fast_bf16

        verify_if_sealed(folder)
        device = best_device()
        return Reranker(folder, has_fast_bf16(device), device)

    def unknown_share(self, queries: Sequence[str]) -> float:
        """The share of the queries' terms that no document has."""
        asked = [term for query in queries for term in terms(query)]
        known = sum(bool(self.documents and self._lexical.frequency(term)) for term in asked)
        return 1 - known / len(asked) if asked else 0.0

    def tfidf(self) -> TfIdf:
        """Each term weighs by the passages that hold it."""
        return TfIdf(len(self._passages), self._lexical.frequencies())

    @property
    def _weights(self) -> dict[str, float]:
        return {"fused": self.dense_weight, "dense": 1.0, "bm25": 0.0}

    @cached_property
    def _lexical(self) -> Lexical:
        return Lexical.load(self._folder / BM25, self._passages)

    @cached_property
    def _dense(self) -> "Dense":
        from sitrep.search.dense import Dense

        return Dense(self._folder / DENSE)

    def _matches(self, queries: Sequence[str], top: int, dense: bool) -> Iterator[Match | None]:
        """None where there is nothing to match: no document, or no letter or digit in the query."""
        usable = [bool(self.documents) and any(map(str.isalnum, query)) for query in queries]
        asked = [query for query, use in zip(queries, usable, strict=True) if use]
        nothing = repeat(np.zeros(len(self._passages), np.float32))
        nearest = self._dense.scores(asked, top) if dense and asked else nothing
        for query, use in zip(queries, usable, strict=True):
            yield Match(scale_bm25(self._lexical.scores(query)), next(nearest)) if use else None

    def _ranking(self, match: Match | None, weight: float, top: int) -> Ranking:
        if not match:
            return []
        passages, scores = self._passages, match.fused(weight)
        best = (passages.best_in(n, scores) for n in best_documents(passages, scores, top))
        return [(passage, float(scores[passage])) for passage in best]

    def _reranked(self, queries: Sequence[str], rankings: list[Ranking]) -> list[Ranking]:
        model = self.reranker
        return reranked(queries, rankings, self._passages, model) if model else rankings

    def _hits(self, query: str, ranking: Ranking) -> list[Hit]:
        passages, hits = self._passages, []
        shares = self._lexical.coverage(query, [at for at, _ in ranking]) if ranking else []
        for (passage, score), relevance in zip(ranking, shares, strict=True):
            owner, start, end = passages.table[passage].tolist()
            doc_id = self.documents[owner].doc_id
            hits.append(Hit(doc_id, score, passages.text(passage), relevance, start, end))
        return hits


def build_index(
    documents: Sequence[Document],
    folder: Path,
    retriever: Path | None = None,
    earlier: Path | None = None,
    reranker: Path | None = None,
) -> IndexReport:
    """Write an index into a new or empty `folder`. With no `retriever` it is BM25 alone.

    Where the index `earlier` has the same encoder, its vectors serve for unchanged passages.
    `reranker` is a cross-encoder's folder, which the index then holds.
    """
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. An index needs a folder of its own.")
    for doc_id, count in Counter(document.doc_id for document in documents).most_common(1):
        if count > 1:
            raise InputError(f"{count} documents have the doc_id {doc_id}.")
    card = _checked_card(retriever) if retriever else None
    passages = Passages.cut(documents)
    folder.mkdir(parents=True, exist_ok=True)
    write_passages(folder, passages)
    if documents:
        Lexical.build(passages).save(folder / BM25)
    report = IndexReport(len(documents), len(passages))
    if retriever and card:
        from sitrep.search.dense import build_dense

        reusable = earlier / DENSE if earlier and _has_encoder(earlier, card.encoder_id) else None
        encoded, removed = build_dense(passages, folder / DENSE, retriever, reusable)
        report = replace(report, encoded=encoded, reused=len(passages) - encoded, removed=removed)
    Contents.write(folder, *((card.encoder_id, card.dense_weight) if card else (None, 0.0)))
    if reranker:  # after the checksums: it is large, and is checked only where it is used
        include(reranker, folder / RERANKER)
    return report


def _checked_card(retriever: Path) -> Card:
    card = Card.load(retriever)
    verify_if_sealed(retriever)
    if encoder_id(retriever) != card.encoder_id:
        raise DamagedError(f"{retriever} is damaged: its encoder is not the one that was trained.")
    return card


def _has_encoder(index: Path, wanted: str) -> bool:
    try:
        contents = Contents.read(index)
        if same := contents.encoder_id == wanted:
            contents.verify(index)
    except SitrepError as error:
        log.warning("Every passage is encoded again. %s", error)
        return False
    return same
