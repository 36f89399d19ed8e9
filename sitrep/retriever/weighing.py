"""Chooses the encoder's share of the fused score, on dev."""

from collections.abc import Sequence
from random import Random

import numpy as np

from sitrep.data.documents import PEOPLE, Document
from sitrep.data.example import Example
from sitrep.retriever.items import Collection
from sitrep.retriever.objective import DualEncoder
from sitrep.retriever.problem import DEPTH, ndcg
from sitrep.search.fusion import DENSE_DEPTH, Match, best_documents, scale_bm25, scale_dense
from sitrep.search.passages import passage_spans

USUAL_WEIGHT = 0.3
_WEIGHTS = np.linspace(0, 1, 21)
_PULL = 0.5  # in questions: what a weight has to gain for each unit away from the usual one
_ENOUGH_PEOPLE, _MOST_QUESTIONS = 30, 1000


def choose_weight(
    model: DualEncoder, dev: Sequence[Example[str]], documents: Sequence[Document], passages: int
) -> float:
    """Search about `passages` passages of `documents`, those of dev first, with each weight."""
    # Generated questions repeat their document's words, which flatters BM25.
    people = [example for example in dev if example.slice == PEOPLE]
    dev = people if len(people) >= _ENOUGH_PEOPLE else dev
    named = {doc_id for example in dev for doc_id in example.references}
    pool, shuffled = [], Random(0).sample(documents, len(documents))
    for document in sorted(shuffled, key=lambda document: document.doc_id not in named):
        pool.append(document)
        if (passages := passages - len(passage_spans(document.text))) <= 0:
            break
    collection = Collection.of(pool)
    questions = collection.questions(Random(0).sample(dev, len(dev)))[:_MOST_QUESTIONS]
    if not questions:
        return USUAL_WEIGHT
    held = collection.lexical.passages
    vectors = model.passage.encode(list(map(held.titled, range(len(held)))))
    asked = model.question.encode([question.text for question in questions], questions=True)
    products = asked @ vectors.T
    gains = np.zeros(len(_WEIGHTS))
    for question, own in zip(questions, products, strict=True):
        dense, nearest = np.zeros_like(own), np.argsort(-own)[:DENSE_DEPTH]
        dense[nearest] = scale_dense(own[nearest])
        match = Match(scale_bm25(collection.lexical.scores(question.text)), dense)
        rankings = (best_documents(held, match.fused(weight), DEPTH) for weight in _WEIGHTS)
        gains += [ndcg(ranking, question.documents) for ranking in rankings]
    smooth = np.convolve(np.pad(gains, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    return round(float(_WEIGHTS[np.argmax(smooth - _PULL * abs(_WEIGHTS - USUAL_WEIGHT))]), 2)
