"""Finds evidence: the pieces of a claim's top documents that are nearest to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import exp
from typing import TYPE_CHECKING

from sitrep.data.documents import Document
from sitrep.search.reranking import LEAST_SHARE
from sitrep.text.sentences import split_sentences
from sitrep.text.tfidf import TfIdf
from sitrep.verifier.settings import EvidenceSettings
from sitrep.verifier.statement import Statement, overlap

if TYPE_CHECKING:
    from sitrep.search.index import Index

_RUN = 3
_DOCUMENTS_KEPT = 4096


@dataclass(frozen=True)
class Piece:
    """A sentence or paragraph. A `given` one came with the claim, and is never dropped."""

    doc_id: str
    title: str
    text: str
    similarity: float
    given: bool = False
    place: int = field(default=0, compare=False)  # in its document


def best(pieces: Sequence[Piece], count: int) -> list[Piece]:
    """All that are given, then the most similar up to `count`; in order of similarity."""
    given = [piece for piece in pieces if piece.given]
    found = sorted((p for p in pieces if not p.given), key=lambda piece: -piece.similarity)
    return sorted(given + found[: max(0, count - len(given))], key=lambda piece: -piece.similarity)


def units(sentences: Sequence[str], unit: str) -> list[tuple[str, str]]:
    """The text that is ranked and the text that is read, for each piece of a document."""
    if unit == "ver2" and sentences:
        starts = range(max(1, len(sentences) - _RUN + 1))
        return [(run, run) for run in (" ".join(sentences[at : at + _RUN]) for at in starts)]
    reach = int(unit == "ver1")
    return [
        (sentence, " ".join(sentences[max(0, at - reach) : at + reach + 1]))
        for at, sentence in enumerate(sentences)
    ]


def _reranked(piece: Piece, logit: float) -> Piece:
    """Its similarity stays about as large as a cosine, and a share of the best means as much."""
    return replace(piece, similarity=exp((piece.similarity + 0.1 * logit - 1.5) / 0.6))


class _Ranker:
    """The pieces of one document. A title counts as part of each."""

    def __init__(self, document: Document, tfidf: TfIdf, unit: str) -> None:
        self._document = document
        self._units = units(split_sentences(document.text), unit)
        self._postings = defaultdict(list)
        for number, (ranked, _) in enumerate(self._units):
            for term, weight in tfidf.vector(f"{document.title} {ranked}").items():
                self._postings[term].append((number, weight))

    def __call__(self, query: dict[str, float], count: int | None) -> list[Piece]:
        cosines = [0.0] * len(self._units)
        for term, wanted in query.items():
            for number, weight in self._postings.get(term, ()):
                cosines[number] += wanted * weight
        order = sorted(range(len(cosines)), key=lambda number: -cosines[number])[:count]
        about = self._document.doc_id, self._document.title
        return [Piece(*about, self._units[at][1], cosines[at], place=at) for at in order]


class Finder:
    """With no index, there is only the evidence that statements bring. Where `tfidf` has learned
    nothing, terms weigh as they do in the index."""

    def __init__(self, index: "Index | None", tfidf: TfIdf, settings: EvidenceSettings) -> None:
        if index and index.documents and not tfidf.total:
            tfidf = index.tfidf()
        self._index, self._tfidf, self._settings = index, tfidf, settings
        self._ranker = lru_cache(_DOCUMENTS_KEPT)(
            lambda doc_id: _Ranker(self._documents[doc_id], tfidf, settings.unit)
        )

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {one.doc_id: one for one in self._index.documents} if self._index else {}

    def retrieve(self, statements: Sequence[Statement], least: float = 0) -> list[list[str]]:
        """Those that score at least this share of the best."""
        if not self._index:
            return [[] for _ in statements]
        queries = [one.query for one in statements]
        found = self._index.search(queries, self._settings.documents, rerank=False)
        return [[h.doc_id for h in hits if h.score >= least * hits[0].score] for hits in found]

    def find(self, statements: Sequence[Statement], retrieve: bool = True) -> list[list[Piece]]:
        """Each one's `pieces`, chosen with the index's reranker where it has one."""
        model = self._index.reranker if self._index and self._settings.reranked else None
        least = LEAST_SHARE if model else 0
        retrieved = self.retrieve(statements, least) if retrieve else [[] for _ in statements]
        if not model:
            return list(map(self.pieces, statements, retrieved))
        near = [
            self._nearest(one, own, self._settings.reranked)
            for one, own in zip(statements, retrieved, strict=True)
        ]
        pairs = [
            (one.query, f"{piece.title}\n{piece.text}".strip())
            for one, own in zip(statements, near, strict=True)
            for piece in own
        ]
        logits = iter(model.scores(pairs))
        return [self._read([_reranked(piece, next(logits)) for piece in own]) for own in near]

    def pieces(self, statement: Statement, retrieved: Sequence[str]) -> list[Piece]:
        """As many as any method reads, best first by TF-IDF; none where nothing is relevant."""
        return self._read(self._nearest(statement, retrieved, self._most_read))

    @property
    def _most_read(self) -> int:
        return max(self._settings.nodes, self._settings.candidates)

    def _nearest(self, statement: Statement, retrieved: Sequence[str], count: int) -> list[Piece]:
        query = self._tfidf.vector(statement.query)
        given = list(self._given(statement, query))
        distinct = {(piece.title, piece.text): piece for piece in given}
        for doc_id in filter(self._documents.__contains__, (statement.doc_id, *retrieved)):
            for piece in self._ranker(doc_id)(query, count):
                distinct.setdefault((piece.title, piece.text), piece)
        chosen = best(list(distinct.values()), count)
        is_near = chosen and chosen[0].similarity > self._settings.least_similarity
        return chosen if given or is_near else []

    def _read(self, pieces: Sequence[Piece]) -> list[Piece]:
        chosen, share = best(pieces, self._most_read), self._settings.least_share
        return [
            one for one in chosen if one.given or one.similarity >= share * chosen[0].similarity
        ]

    def _given(self, statement: Statement, query: dict[str, float]) -> Iterator[Piece]:
        """A given sentence takes the form that it would have if it had been found."""
        document = self._documents.get(statement.doc_id) if statement.evidence else None
        own = self._ranker(document.doc_id)(query, None) if document else []
        title = document.title if document else ""
        for at, text in enumerate(statement.evidence):
            holding = (p for p in own if len(p.text) >= len(text) and overlap(p.text, text))
            if piece := next(holding, None):
                yield replace(piece, given=True)
            else:
                vector = self._tfidf.vector(f"{title} {text}")
                cosine = sum(weight * query.get(term, 0) for term, weight in vector.items())
                yield Piece(statement.doc_id, title, text, cosine, given=True, place=at)
