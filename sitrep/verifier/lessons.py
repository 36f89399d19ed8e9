"""Labelled claims with their evidence, and the pairs and graphs that training draws from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

import torch
from torch import Tensor

from sitrep.data.documents import LABELS, Label
from sitrep.verifier.evidence import Piece, best
from sitrep.verifier.nodes import NodeReader
from sitrep.verifier.statement import Answer, Statement, overlap


@dataclass(frozen=True)
class Lesson:
    statement: Statement
    answer: Answer
    pieces: Sequence[Piece]

    def is_gold(self, piece: Piece) -> bool:
        return piece.given or any(overlap(piece.text, gold) for gold in self.answer.evidence)

    @property
    def knows_gold(self) -> bool:
        """A claim that nothing decides has no gold evidence to know."""
        return bool(self.answer.evidence) or self.answer.label == "not_enough_info"

    @property
    def others(self) -> list[Piece]:
        return [piece for piece in self.pieces if not self.is_gold(piece)]

    def unanswerable(self) -> Lesson | None:
        """The same claim where the documents lack what decides it."""
        if not self.answer.evidence or not (others := self.others):
            return None
        return replace(self, answer=Answer("not_enough_info"), pieces=others)


@dataclass(frozen=True)
class ClaimItem:
    """A `pair` is the claim with a gold piece, and a `distractor` with another piece."""

    lesson: Lesson
    kind: Literal["pair", "distractor", "graph"]
    length: int
    count: int = 1
    weight: int = 1
    slice: str = ""


@dataclass(frozen=True)
class Collator:
    reader: NodeReader
    nodes: int
    unanswerable: float

    def pairs(
        self, lessons: Sequence[Lesson], distractors: float, random: Random
    ) -> list[ClaimItem]:
        items = []
        for lesson in lessons:
            first = best(lesson.pieces, 1)[0]
            items.append(ClaimItem(lesson, "pair", self.reader.length(lesson.statement, first)))
            wanted = int(distractors + random.random()) if lesson.answer.evidence else 0
            items += [
                ClaimItem(lesson, "distractor", self.reader.length(lesson.statement, piece))
                for piece in lesson.others[:wanted]
            ]
        return items

    def graphs(self, lessons: Sequence[Lesson]) -> list[ClaimItem]:
        def length(lesson: Lesson) -> int:
            pieces = best(lesson.pieces, self.nodes)
            return max(self.reader.length(lesson.statement, piece) for piece in pieces)

        return [ClaimItem(lesson, "graph", length(lesson)) for lesson in lessons]

    def __call__(self, items: Sequence[ClaimItem], random: Random | None) -> dict[str, Tensor]:
        graphs, labels, gold, weights = [], [], [], []
        for item in items:
            lesson = item.lesson
            pieces, label = self._draw(item, random or Random(lesson.statement.query))
            graphs.append([self.reader.node(lesson.statement, piece) for piece in pieces])
            labels.append(LABELS.index(label))
            gold += [float(lesson.is_gold(piece)) for piece in pieces]
            weights += [lesson.knows_gold / len(pieces)] * len(pieces)
        targets = {"label": labels, "gold": gold, "node_weight": weights}
        return self.reader.batch(graphs) | {name: torch.tensor(t) for name, t in targets.items()}

    def _draw(self, item: ClaimItem, random: Random) -> tuple[Sequence[Piece], Label]:
        lesson = item.lesson
        if item.kind == "pair":
            return [random.choice(best(lesson.pieces, 1))], lesson.answer.label
        if item.kind == "distractor":
            return [random.choice(lesson.others[: self.nodes])], "not_enough_info"
        if random.random() < self.unanswerable:
            lesson = lesson.unanswerable() or lesson
        return best(lesson.pieces, self.nodes), lesson.answer.label
