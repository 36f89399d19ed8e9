"""The one representation that all methods share: sentences, and sparse matrices of their terms."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.summarizer.wording import Wording, analyse
from sitrep.text.sentences import sentence_spans
from sitrep.text.tfidf import idf

Vector = NDArray[np.float64]

MAX_CHARACTERS = 64_000_000
MAX_SENTENCES = 500_000
MAX_SENTENCE_CHARACTERS = 10_000

_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")
_HEADING = re.compile(r"(?:\S+ ){0,7}\S*[^\s.!?。…\"'”’다함음임됨](?<![어아해세네예에]요)")


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence. `index` counts through the whole input, and `place` through its own document.

    In a log, it may stand for `repeats` entries. `corrected_by` is the index of a correction that
    it has taken in, and `corrects` that of an entry that it withdraws.
    """

    text: str
    source: str
    index: int
    start: int | None
    end: int | None
    place: int = 0
    title: str = ""
    is_heading: bool = False
    repeats: int = 1
    corrected_by: int | None = None
    corrects: int | None = None


@dataclass(frozen=True)
class SentencePool:
    """`too_long` counts the sentences that were left out for their length."""

    passages: Sequence[Passage]
    wordings: Sequence[Wording]
    too_long: int = 0

    @classmethod
    def of(cls, documents: Sequence[Document], lines: bool = False) -> SentencePool:
        """With `lines`, each line is a sentence that stands alone: its position means nothing."""
        if (size := sum(len(document.text) for document in documents)) > MAX_CHARACTERS:
            raise InputError(
                f"The input has {size:,} characters, and the limit is {MAX_CHARACTERS:,}. "
                "Summarize it in parts."
            )
        passages = list(_passages(documents, lines))
        usable = [one for one in passages if len(one.text) <= MAX_SENTENCE_CHARACTERS]
        corpus = cls(usable, analyse([one.text for one in usable]), len(passages) - len(usable))
        return corpus.where([row for row, own in enumerate(corpus.wordings) if own.tokens])

    def __len__(self) -> int:
        return len(self.passages)

    def where(self, rows: Sequence[int]) -> SentencePool:
        if len(rows) == len(self):
            return self
        passages, wordings = [self.passages[r] for r in rows], [self.wordings[r] for r in rows]
        return SentencePool(passages, wordings, self.too_long)

    @cached_property
    def words(self) -> Vector:
        """What a budget counts: whatever stands between spaces."""
        return np.array([len(passage.text.split()) for passage in self.passages], float)

    @cached_property
    def places(self) -> Vector:
        return np.array([passage.place for passage in self.passages], float)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return numbered(wording.terms for wording in self.wordings)

    @cached_property
    def counts(self) -> csr_array:
        """(sentences, terms)"""
        return count_matrix([wording.terms for wording in self.wordings], self.vocabulary)

    @cached_property
    def presence(self) -> csr_array:
        return self.counts.sign()

    @cached_property
    def idf(self) -> Vector:
        return idf(len(self), self.presence.sum(axis=0))

    @cached_property
    def vectors(self) -> csr_array:
        """TF-IDF rows of length 1, so that a product of two is their cosine."""
        return self.vectors_of(self.wordings)

    def vectors_of(self, wordings: Sequence[Wording]) -> csr_array:
        """Any sentences in this corpus's space. A term that it lacks counts as a rare one."""
        terms = [wording.terms for wording in wordings]
        counts = self.counts if wordings is self.wordings else count_matrix(terms, self.vocabulary)
        weighted = counts.multiply(self.idf * list(map(_weight, self.vocabulary))).tocsr()
        unknown = [sum(_weight(t) ** 2 for t in own if t not in self.vocabulary) for own in terms]
        squares = weighted.power(2).sum(axis=1) + np.array(unknown) * idf(len(self), 0) ** 2
        return weighted.multiply(1 / np.sqrt(np.maximum(squares, 1e-12))[:, None]).tocsr()


def numbered(rows: Iterable[Iterable[Any]]) -> dict[Any, int]:
    """A column for each distinct item, in order of appearance."""
    distinct = dict.fromkeys(item for row in rows for item in row)
    return {item: column for column, item in enumerate(distinct)}


def count_matrix(rows: Iterable[Iterable[Hashable]], columns: dict[Any, int]) -> csr_array:
    indices: list[int] = []
    ends = [0]
    for row in rows:
        indices += [columns[item] for item in row if item in columns]
        ends.append(len(indices))
    matrix = csr_array(
        (np.ones(len(indices)), np.array(indices, np.int32), np.array(ends, np.int32)),
        shape=(len(ends) - 1, len(columns)),
    )
    matrix.sum_duplicates()
    return matrix


def scaled(scores: Vector) -> Vector:
    """With 1 as the highest."""
    highest = scores.max(initial=0)
    return scores / highest if highest > 0 else np.zeros(len(scores))


def _weight(term: str) -> float:
    """Times and coordinates are all rare, and would make reports of one kind look unalike."""
    return 1 if term[0].isalpha() else 0.25


def _passages(documents: Sequence[Document], lines: bool) -> Iterator[Passage]:
    index = 0
    for document in documents:
        text, place = document.text, 0
        spans = [match.span() for match in _LINE.finditer(text)] if lines else sentence_spans(text)
        if index + len(spans) > MAX_SENTENCES:
            raise InputError(
                f"The input has more than {MAX_SENTENCES:,} sentences, which is the limit. "
                "Summarize it in parts."
            )
        headings = {span for span in spans[:-1] if not lines and _is_heading(text[slice(*span)])}
        are_few = 2 * len(headings) < len(spans)  # or else they are terse notes
        for start, end in spans:
            own, is_heading = text[start:end], are_few and (start, end) in headings
            yield Passage(
                own, document.doc_id, index, start, end, place, document.title, is_heading
            )
            index, place = index + 1, place + (not lines and not is_heading)


def _is_heading(text: str) -> bool:
    """A few words that are no sentence. A terse item of a list has a bullet or a figure."""
    is_item = text[0] in "-*•·○ㅇ" or any(map(str.isdigit, text[4:]))
    return len(text) < 80 and not is_item and bool(_HEADING.fullmatch(text))
