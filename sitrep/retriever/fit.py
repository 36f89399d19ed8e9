"""Trains the dual encoder, weighs it against BM25, and saves it as a self-contained folder."""

import time
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import torch

from sitrep.artifacts.pretrained import locate
from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.retriever.items import Collator, Collection
from sitrep.retriever.objective import DualEncoder
from sitrep.retriever.settings import RetrieverSettings
from sitrep.retriever.weighing import USUAL_WEIGHT, choose_weight
from sitrep.search.card import PASSAGE, QUESTION, Card, encoder_id
from sitrep.search.declared import Declared
from sitrep.search.index import Index
from sitrep.search.towers import Tower
from sitrep.text.encoder import Encoder
from sitrep.training.job import Job, Outcome
from sitrep.training.loop import Loop

_LOOP_SHARE = 0.85  # of the time budget; the rest is for the fusion weight
_MOST_DEV_ITEMS = 96
_FEWEST_WEIGHED, _MOST_WEIGHED = 100, 3000  # passages


def fit(
    train: Sequence[Example[str]],
    dev: Sequence[Example[str]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: RetrieverSettings,
    job: Job,
) -> Outcome:
    """A document that no example names may belong to test, so it is not even a negative."""
    documents = Index.load(upstream["index"]).documents
    started = time.monotonic()
    learned, seen = _named(documents, train), _named(documents, [*train, *dev])
    if not learned:
        raise InputError("No training question names a document that has been ingested.")
    torch.manual_seed(job.seed)
    model = _starting_point(learned, train, settings, job.parent)
    collection = Collection.of(learned)
    # Dev is too small to be its own haystack, so its negatives come from train as well.
    dev_items = Collection.of(seen).items(dev, settings)
    loop = Loop(
        model,
        collection.items(train, settings),
        Random(0).sample(dev_items, min(len(dev_items), _MOST_DEV_ITEMS)),
        Collator(model.passage, settings.hard_negatives),
        settings.schedule,
        replace(job, minutes=job.minutes * _LOOP_SHARE),
    )
    for progress in loop if settings.fine_tune else ():
        job.on_progress(progress)
    outcome = loop.outcome
    weight = settings.dense_weight
    if loop.accelerator.is_main_process:
        if weight is None:
            weight = _weight(model.eval(), dev, seen, outcome, settings)
        _save(model, weight, folder)
    notes = [f"The encoder's share of the fused score is {weight}."]
    if lost := len(train) - len(collection.questions(train)):
        notes.append(f"{lost} questions name no document that has been ingested.")
    seconds = max(outcome.seconds, time.monotonic() - started)
    return replace(outcome, seconds=seconds, ended_by=outcome.ended_by or "steps", notes=(*notes,))


def _named(documents: Sequence[Document], examples: Sequence[Example[str]]) -> list[Document]:
    named = {doc_id for example in examples for doc_id in example.references}
    return [document for document in documents if document.doc_id in named]


def _starting_point(
    documents: Sequence[Document],
    train: Sequence[Example[str]],
    settings: RetrieverSettings,
    parent: Path | None,
) -> DualEncoder:
    if parent:
        question, other = Tower.load(parent / QUESTION), Card.load(parent).passage
        if other != QUESTION and not settings.shared_encoder:
            return DualEncoder(question, Tower.load(parent / other), settings.temperature)
    else:
        texts = chain((f"{d.title} {d.text}" for d in documents), (one.input for one in train))
        question = _tower(Encoder.create(settings.encoder, texts), settings)
    passage = question if settings.shared_encoder else _twin(question)
    return DualEncoder(question, passage, settings.temperature)


def _tower(encoder: Encoder, settings: RetrieverSettings) -> Tower:
    name = settings.encoder.pretrained
    chosen = settings.model_dump(include=set(vars(Declared())), exclude_none=True)
    use = replace(Declared.read(locate(name)) if name else Declared(), **chosen)
    return Tower(encoder, use.pooling, settings.cosine, (use.question_prefix, use.passage_prefix))


def _twin(tower: Tower) -> Tower:
    """A copy of the weights, with the same tokenizer."""
    subwords = tower.encoder.subwords
    return deepcopy(tower, {id(subwords): subwords})


def _weight(
    model: DualEncoder,
    dev: Sequence[Example[str]],
    documents: Sequence[Document],
    outcome: Outcome,
    settings: RetrieverSettings,
) -> float:
    if not dev:
        return USUAL_WEIGHT
    # Reading costs a third of learning, so half the passages learned take a sixth of the time.
    batch = settings.schedule.batch_size / settings.questions_per_passage
    affordable = int(outcome.steps * batch * (1 + settings.hard_negatives) / 2)
    passages = affordable if outcome.ended_by == "time" else _MOST_WEIGHED
    return choose_weight(model, dev, documents, min(max(passages, _FEWEST_WEIGHED), _MOST_WEIGHED))


def _save(model: DualEncoder, weight: float, folder: Path) -> None:
    passage = QUESTION if model.passage is model.question else PASSAGE
    for name, tower in {passage: model.passage, QUESTION: model.question}.items():
        tower.save(folder / name)
    Card(encoder_id(folder), passage, weight).save(folder)
