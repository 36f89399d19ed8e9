"""A node of the graph as tokens: `<s> question </s> answer </s> title </s> evidence </s>`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sitrep.facts.tokens import STEM
from sitrep.text.subwords import Subwords
from sitrep.verifier.evidence import Piece
from sitrep.verifier.statement import Statement

_SIGNS = 5  # a side's own sign, and four kinds of match with the other side
HINTS = 2 * _SIGNS + 1

_TEXTS_KEPT = 1 << 15
_LEAST_ROOM = 0.25  # of a node, for its evidence


@dataclass(frozen=True)
class Node:
    """`cut` says that only the best-matching stretch of the evidence fitted."""

    ids: list[int]
    claim_tokens: int
    hints: NDArray[np.float32]  # (tokens, HINTS)
    cut: bool


@dataclass(frozen=True)
class _Side:
    """Each token's id, its characters, and the stem that it starts in."""

    ids: list[int]
    spellings: list[str]
    stems: list[str]

    def matches(self, other: "_Side") -> NDArray[np.float32]:
        """(tokens, signs): the other side has the token, with its left or right one, its stem."""
        text, stems = "".join(other.spellings), set(other.stems) - {""}
        own = ["", *self.spellings, ""]
        rows = [
            (1, it in text, left + it in text, it + right in text, stem in stems)
            if it
            else (0,) * _SIGNS
            for left, it, right, stem in zip(own, own[1:], own[2:], self.stems, strict=False)
        ]
        return np.array(rows, np.float32).reshape(-1, _SIGNS)


class NodeReader:
    def __init__(self, subwords: Subwords, max_tokens: int) -> None:
        self._subwords, self._max_tokens = subwords, max_tokens
        self._side = lru_cache(_TEXTS_KEPT)(self._read)
        (pair,) = subwords.encode([("a", "a")])
        self._start, self._end, self._second_type = pair.ids[0], pair.ids[-1], pair.types[-1]

    @property
    def longest_claim(self) -> int:
        return int(self._max_tokens * (1 - _LEAST_ROOM))

    def fits(self, statement: Statement) -> bool:
        return len(self._side(statement.question, statement.text).ids) <= self.longest_claim

    def length(self, statement: Statement, piece: Piece) -> int:
        sides = self._side(statement.question, statement.text), self._side(piece.title, piece.text)
        return min(self._max_tokens, 1 + sum(len(side.ids) for side in sides))

    def node(self, statement: Statement, piece: Piece | None) -> Node:
        """With no piece, it is the claim alone."""
        claim = self._side(statement.question, statement.text)
        evidence = self._side(piece.title, piece.text) if piece else self._side()
        ids, matches = evidence.ids, evidence.matches(claim)
        room = self._max_tokens - 1 - len(claim.ids)
        if cut := len(ids) > room:
            start = int(np.convolve(matches[:-1].sum(1), np.ones(room - 1), "valid").argmax())
            kept = [*range(start, start + room - 1), len(ids) - 1]
            ids, matches = [ids[at] for at in kept], matches[kept]
        first = 1 + len(claim.ids)
        hints = np.zeros((first + len(ids), HINTS), np.float32)
        hints[1:first, :_SIGNS] = claim.matches(evidence)
        hints[first:, _SIGNS:-1] = matches
        hints[0, -1] = piece.similarity if piece else 0
        return Node([self._start, *claim.ids, *ids], first, hints, cut)

    def batch(self, graphs: Sequence[Sequence[Node]]) -> dict[str, Tensor]:
        """The nodes of all graphs in one list; `graph` says which each belongs to."""
        nodes = [node for graph in graphs for node in graph]
        lengths = np.array([len(node.ids) for node in nodes])
        ids = np.zeros((len(nodes), lengths.max()), np.int64)
        hints = np.zeros((*ids.shape, HINTS), np.float32)
        for row, node in enumerate(nodes):
            ids[row, : len(node.ids)], hints[row, : len(node.ids)] = node.ids, node.hints
        places = np.arange(ids.shape[1])
        second = places >= np.array([node.claim_tokens for node in nodes])[:, None]
        arrays = {
            "ids": ids,
            "mask": places < lengths[:, None],
            "types": second * self._second_type,
            "hints": hints,
            "graph": np.repeat(np.arange(len(graphs)), list(map(len, graphs))),
        }
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def _read(self, *texts: str) -> _Side:
        side = _Side([], [], [])
        for text in filter(None, texts):
            (tokens,) = self._subwords.encode([text])
            stem_at = {at: m[0].lower() for m in STEM.finditer(text) for at in range(*m.span())}
            for start, end in tokens.offsets[1:-1]:
                spelling = text[start:end].lstrip()
                side.spellings.append(spelling.lower())
                side.stems.append(stem_at.get(end - len(spelling), "") if spelling else "")
            side.ids.extend(tokens.ids[1:])
            side.spellings.append("")
            side.stems.append("")
        return side
