"""Cuts documents into passages of whole sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sitrep.data.documents import Document
from sitrep.text.sentences import sentence_spans

# In UTF-8 bytes, a Korean and an English passage both come to about 150 tokens.
PASSAGE_BYTES = 700
_TITLE_CHARACTERS = 150
_PIECE = re.compile(r"\S{1,50}")


@dataclass(frozen=True)
class Passages:
    """`table` has a row for each passage, in order: its document's number, its start, its end."""

    documents: Sequence[Document]
    table: NDArray[np.int64]

    @classmethod
    def cut(cls, documents: Sequence[Document]) -> Self:
        rows = [(n, *span) for n, one in enumerate(documents) for span in passage_spans(one.text)]
        return cls(documents, np.array(rows, dtype=np.int64).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        return self.table[:, 0].copy()

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Document `n` has the passages from `bounds[n]` up to `bounds[n + 1]`."""
        return np.searchsorted(self.owners, np.arange(len(self.documents) + 1))

    def text(self, passage: int) -> str:
        owner, start, end = self.table[passage]
        return self.documents[owner].text[start:end]

    def titled(self, passage: int) -> str:
        title = self.documents[self.owners[passage]].title[:_TITLE_CHARACTERS]
        return f"{title}\n{self.text(passage)}".strip()

    def best_in(self, document: int, scores: NDArray) -> int:
        first, last = self.bounds[document : document + 2]
        return int(first + scores[first:last].argmax())


def passage_spans(text: str) -> list[tuple[int, int]]:
    """Passages of about equal size. An empty text has one, so that its title can be found."""
    units = list(_units(text))
    if not units:
        return [(0, 0)]
    spans, (start, end) = [], units[0]
    left = _bytes(text[start : units[-1][1]])
    for first, last in units[1:]:
        held, grown = _bytes(text[start:end]), _bytes(text[start:last])
        even_share = left / ceil(left / PASSAGE_BYTES)
        if grown > PASSAGE_BYTES or (held + grown) / 2 > even_share:
            spans.append((start, end))
            left, start = left - _bytes(text[start:first]), first
        end = last
    return [*spans, (start, end)]


def _units(text: str) -> Iterator[tuple[int, int]]:
    """Sentences, or the words of one that no passage could hold."""
    for start, end in sentence_spans(text):
        if _bytes(text[start:end]) <= PASSAGE_BYTES:
            yield start, end
        else:
            yield from (match.span() for match in _PIECE.finditer(text, start, end))


def _bytes(text: str) -> int:
    return len(text.encode())
