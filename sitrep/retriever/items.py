"""Training items: a passage, questions that it answers, and passages that only seem to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import Self

import numpy as np
import torch
from torch import Tensor

from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.retriever.settings import RetrieverSettings
from sitrep.search.fusion import best_documents
from sitrep.search.lexical import Lexical
from sitrep.search.passages import Passages
from sitrep.search.towers import Tower
from sitrep.text.encoder import pad

_SPARE_NEGATIVES = 2  # of each question, so that epochs differ


@dataclass(frozen=True)
class Question:
    """`documents` are the numbers of its relevant documents in a `Collection`."""

    text: str
    documents: frozenset[int]


@dataclass(frozen=True)
class QuestionItem:
    """`passage` and `negatives` are titled texts, each with its document's number."""

    passage: tuple[int, str]
    questions: tuple[Question, ...]
    negatives: tuple[tuple[int, str], ...]
    slice = ""

    @property
    def length(self) -> int:
        return len(self.passage[1].encode())

    @property
    def count(self) -> int:
        return len(self.questions)

    @property
    def weight(self) -> int:
        return len(self.questions)


@dataclass(frozen=True)
class Collection:
    """The documents that training may see."""

    lexical: Lexical
    numbers: dict[str, int]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        numbers = {document.doc_id: number for number, document in enumerate(documents)}
        return cls(Lexical.build(Passages.cut(documents)), numbers)

    def questions(self, examples: Sequence[Example[str]]) -> list[Question]:
        """Those with a relevant document here."""
        known = self.numbers
        relevant = ({known[d] for d in example.references if d in known} for example in examples)
        pairs = zip(examples, relevant, strict=True)
        return [Question(example.input, frozenset(own)) for example, own in pairs if own]

    def items(
        self, examples: Sequence[Example[str]], settings: RetrieverSettings
    ) -> list[QuestionItem]:
        """An example names a document. Its passage that BM25 likes best is taken as the answer."""
        passages, wanted = self.lexical.passages, settings.hard_negatives + _SPARE_NEGATIVES
        asked: dict[int, list[tuple[Question, list[int]]]] = defaultdict(list)
        for question in self.questions(examples):
            scores = self.lexical.scores(question.text)
            ranked = best_documents(passages, scores, wanted + len(question.documents))
            wrong = [passages.best_in(n, scores) for n in ranked if n not in question.documents]
            for number in sorted(question.documents):
                asked[passages.best_in(number, scores)].append((question, wrong))

        def named(passage: int) -> tuple[int, str]:
            return int(passages.owners[passage]), passages.titled(passage)

        items, size = [], settings.questions_per_passage
        for passage, own in asked.items():
            for start in range(0, len(own), size):
                questions, wrongs = zip(*own[start : start + size], strict=True)
                negatives = tuple(map(named, dict.fromkeys(chain(*wrongs))))
                items.append(QuestionItem(named(passage), questions, negatives))
        return items


@dataclass(frozen=True)
class Collator:
    tower: Tower
    hard_negatives: int

    def __call__(self, items: Sequence[QuestionItem], random: Random | None) -> dict[str, Tensor]:
        shown = [item.passage for item in items]
        for item in items:
            size = min(self.hard_negatives, len(item.negatives))
            shown += random.sample(item.negatives, size) if random else item.negatives[:size]
        # A text that is there twice would be its own negative.
        column = {text: at for at, text in enumerate(dict.fromkeys(text for _, text in shown))}
        asked = [(question, item) for item in items for question in item.questions]
        target = np.array([column[item.passage[1]] for _, item in asked])
        # Another passage of a relevant document is neither right nor wrong.
        neutral = np.zeros((len(asked), len(column)), bool)
        for owner, text in shown:
            neutral[:, column[text]] |= [owner in question.documents for question, _ in asked]
        neutral[np.arange(len(asked)), target] = False
        questions = pad(self.tower.tokens([question.text for question, _ in asked], questions=True))
        passages = pad(self.tower.tokens(list(column)))
        return {
            "question_ids": questions["ids"],
            "question_mask": questions["mask"],
            "passage_ids": passages["ids"],
            "passage_mask": passages["mask"],
            "target": torch.from_numpy(target),
            "neutral": torch.from_numpy(neutral),
        }
