"""Trains the judge of claims: Transformer-XH on pairs and on graphs, then the DQN selector."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sitrep.data.documents import LABELS
from sitrep.interface.errors import InputError
from sitrep.search.index import Index
from sitrep.text.encoder import Encoder
from sitrep.text.entailment import Entailment
from sitrep.text.sentences import split_sentences
from sitrep.text.tfidf import TfIdf
from sitrep.training.loop import Loop
from sitrep.training.stages import Stages
from sitrep.verifier.agent import Agent, Environment, learning
from sitrep.verifier.card import UNTUNED, Card, ClaimsCard
from sitrep.verifier.dqn import Encodings
from sitrep.verifier.evidence import Finder
from sitrep.verifier.judge import Judge
from sitrep.verifier.lessons import Collator, Lesson
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.stacked import StackedXH
from sitrep.verifier.statement import Answer, Statement
from sitrep.verifier.tuning import tune
from sitrep.verifier.xh import JointLoss, TransformerXH

Labelled = Sequence[tuple[Statement, Answer]]

_ENCODED_AT_ONCE = 32


def shares(settings: VerifierSettings) -> dict[str, float]:
    """Of the time budget, by stage."""
    selecting = {"encoding": 1.5, "selector": 1.0} if settings.method != "xh" else {}
    return {"pairs": 5.0 * settings.pairs_first, "graphs": 2.0, **selecting, "tuning": 0.7}


def fit_claims(
    train: Labelled,
    dev: Labelled,
    index: Index | None,
    folder: Path,
    settings: VerifierSettings,
    stages: Stages,
    entailment: Entailment | None = None,
) -> ClaimsCard | None:
    """None where no claim has any evidence to learn from."""
    random = Random(stages.job.seed)
    texts = _training_texts(train, index)
    tfidf = UNTUNED.tfidf if entailment else TfIdf.learn(texts)
    judge = _starting_point(texts, settings, stages, entailment)
    finder = Finder(index, tfidf, settings.evidence)
    lessons = _lessons(train, finder, judge, with_gold=True)
    if unusable := len(train) - len(lessons):
        stages.notes.append(f"{unusable} claims were too long, or had no evidence")
    if not lessons:
        return None
    dev = random.sample(dev, min(len(dev), settings.most_dev_claims))
    _fit_network(judge, lessons, _lessons(dev, finder, judge, with_gold=True), stages)

    # Tuning sees evidence as it is retrieved in use, unless there is nothing to retrieve from.
    tuning = _lessons(dev, finder, judge, with_gold=not (index and index.documents))
    tuning += _unanswerable(tuning, settings.unanswerable, random)
    encoded: list[Tensor] = []
    if settings.method != "xh":
        encoded = _fit_selector(judge, lessons, tuning, stages, random)
    card = ClaimsCard(tfidf, tune(judge, tuning, encoded, entailment))
    scores = ", ".join(f"{name} {value:.1f}" for name, value in card.tuning.accuracies.items())
    stages.notes.append(f"{card.tuning.method} judges claims (dev accuracy: {scores or 'no dev'})")
    # An encoder of its own is large, and of no use while the entailment model serves.
    if stages.is_main and (settings.is_stacked or card.tuning.method != "entailment"):
        judge.save(folder)
    return card


def _training_texts(train: Labelled, index: Index | None) -> list[str]:
    """The claims, their evidence and their own documents: no document that only test uses."""
    named = {answer.doc_id for _, answer in train}
    documents = [one for one in index.documents if one.doc_id in named] if index else []
    return [
        *(claim.query for claim, _ in train),
        *chain.from_iterable(answer.evidence for _, answer in train),
        *(text for one in documents for text in (one.title, *split_sentences(one.text))),
    ]


def _parent(stages: Stages) -> Path | None:
    parent = stages.job.parent
    return parent if parent and Judge.is_in(parent) else None


def _starting_point(
    texts: Sequence[str], settings: VerifierSettings, stages: Stages, entailment: Entailment | None
) -> Judge:
    torch.manual_seed(stages.job.seed)
    if parent := _parent(stages):
        return Judge(Judge.load(parent, Card.load(parent).settings, entailment).network, settings)
    if entailment and settings.is_stacked:
        return Judge(StackedXH(entailment, settings.graph), settings)
    return Judge(TransformerXH(Encoder.create(settings.encoder, texts), settings.graph), settings)


def _lessons(claims: Labelled, finder: Finder, judge: Judge, with_gold: bool) -> list[Lesson]:
    claims = [(claim, answer) for claim, answer in claims if judge.reader.fits(claim)]
    asked = [
        replace(claim, doc_id=answer.doc_id, evidence=answer.evidence) if with_gold else claim
        for claim, answer in claims
    ]
    found = zip(claims, finder.find(asked), strict=True)
    return [Lesson(claim, answer, pieces) for (claim, answer), pieces in found if pieces]


def _unanswerable(lessons: Sequence[Lesson], share: float, random: Random) -> list[Lesson]:
    drawn = random.sample(lessons, round(share * len(lessons)))
    return [made for lesson in drawn if (made := lesson.unanswerable())]


def _fit_network(
    judge: Judge, train: Sequence[Lesson], dev: Sequence[Lesson], stages: Stages
) -> None:
    settings, loss = judge.settings, JointLoss(judge.network)
    collate = Collator(judge.reader, settings.evidence.nodes, settings.unanswerable)
    if settings.pairs_first:
        random = Random(stages.job.seed)
        pairs, held = (collate.pairs(part, settings.distractors, random) for part in (train, dev))
        job = stages.begin("pairs").going_on_from(_parent(stages))
        stages.run(Loop(loss, pairs, held, collate, settings.pairs, job))
    graphs, held = collate.graphs(train), collate.graphs(dev)
    job = stages.begin("graphs").going_on_from(_parent(stages))
    stages.run(Loop(loss, graphs, held, collate, settings.graphs, job))


def _fit_selector(
    judge: Judge, train: Sequence[Lesson], dev: Sequence[Lesson], stages: Stages, random: Random
) -> list[Tensor]:
    """Gives the judge its selector, and returns the encodings of `dev`."""
    settings = judge.settings
    known = [lesson for lesson in train if lesson.answer.evidence]
    if not known:
        if settings.method != "auto":
            raise InputError(
                'The DQN needs claims with `evidence`. Add some, or set method = "xh".'
            )
        return []
    known = random.sample(known, min(len(known), settings.selector.most_claims))
    known += _unanswerable(known, settings.unanswerable, random)
    random.shuffle(known)
    deadline = stages.seconds() + 60 * stages.begin("encoding").minutes
    held, encoded = _encoded(judge, dev), []
    for start in range(0, len(known), _ENCODED_AT_ONCE):
        encoded += _encoded(judge, known[start : start + _ENCODED_AT_ONCE])
        if stages.seconds() > deadline:
            break
    lessons = [*known[: len(encoded)], *dev]
    gold = [torch.tensor([*map(lesson.is_gold, lesson.pieces)]) for lesson in lessons]
    labels = torch.tensor([LABELS.index(lesson.answer.label) for lesson in lessons])
    environment = Environment(Encodings.of(encoded + held), pad_sequence(gold, True), labels)
    torch.manual_seed(stages.job.seed)
    agent = Agent(environment, settings.selector)
    parts = range(len(encoded)), range(len(encoded), len(lessons))
    job = stages.begin("selector").going_on_from(None)
    stages.run(learning(agent, *parts, settings.selector, job))
    judge.selector = agent.online
    return held


def _encoded(judge: Judge, lessons: Sequence[Lesson]) -> list[Tensor]:
    return judge.encode([(one.statement, one.pieces) for one in lessons]) if lessons else []
