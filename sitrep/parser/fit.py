"""Trains a parser and saves it as a self-contained folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from random import Random

import torch

from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.parser.card import Card
from sitrep.parser.categories import learn_categories
from sitrep.parser.derivations import Derivation, derive
from sitrep.parser.items import Collator, DerivationItem, for_task, make_items
from sitrep.parser.lexicon import Lexicon
from sitrep.parser.names import Names
from sitrep.parser.network import Network, Task
from sitrep.parser.settings import ParserSettings
from sitrep.parser.syllables import LONGEST, Grams
from sitrep.parser.transitions import Actions
from sitrep.parser.weights import load_network, save_network, served_tasks
from sitrep.text.conllu import Sentence, read_sentence
from sitrep.text.encoder import Encoder
from sitrep.training.job import Job, Outcome
from sitrep.training.loop import Loop
from sitrep.training.settings import Schedule
from sitrep.training.stages import Stages

_MOST_DEV = 1000  # sentences: checks must stay a small part of the time budget


@dataclass(frozen=True)
class Stage:
    """`share` is of the time budget."""

    task: Task
    share: float
    schedule: Schedule


def fit(
    train: Sequence[Example[str]],
    dev: Sequence[Example[str]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: ParserSettings,
    job: Job,
) -> Outcome:
    sentences, checks = _sentences(train), _sentences(dev)
    treeless = sum(not sentence.has_tree for sentence in sentences)
    if treeless == len(sentences):
        raise InputError(
            f"No sentence to train on has heads and at most {LONGEST} syllables. Add a treebank "
            "whose HEAD and DEPREL columns are filled in."
        )
    parent = job.parent if job.parent and _can_go_on_from(job.parent, settings) else None
    card, derivations = _learn_card(sentences, settings, Card.load(parent) if parent else None)
    grams, actions = Grams(card.grams), Actions(card.actions)
    Names(settings.names, card.lexicon, actions)  # a wrong tag is refused before training
    checks = Random(job.seed).sample(checks, min(len(checks), _MOST_DEV))
    dev_derivations = derive(checks, settings.reversed_relations, card.lexicon.categories)
    items = make_items(derivations, grams, actions), make_items(dev_derivations, grams, actions)
    del derivations

    stages = _stages(settings, goes_on=parent is not None)
    outcome = _train(stages, card, *items, folder, job.going_on_from(parent))
    notes = {
        f"sentences have over {LONGEST} syllables and are left out": len(train) - len(sentences),
        "sentences have no heads, and "
        + ("teach morphology alone" if len(stages) > 1 else "are left out"): treeless,
    }
    return replace(outcome, notes=tuple(f"{n} {what}" for what, n in notes.items() if n))


def _sentences(examples: Sequence[Example[str]]) -> list[Sentence]:
    sentences = []
    for example in examples:
        try:
            sentences.append(read_sentence(example.references[0]))
        except ValueError as error:
            raise InputError(f"Sentence {example.example_id or example.input}: {error}") from error
    return [one for one in sentences if len("".join(one.text.split())) <= LONGEST]


def _can_go_on_from(parent: Path, settings: ParserSettings) -> bool:
    def network(own: ParserSettings) -> tuple[object, ...]:
        return own.architecture, own.shape, own.encoder, bool(own.head_weight)

    return network(Card.load(parent).settings) == network(settings)


def _learn_card(
    sentences: Sequence[Sentence], settings: ParserSettings, old: Card | None
) -> tuple[Card, list[Derivation]]:
    """A parent's n-grams and actions keep their numbers, and so their weights."""
    categories = (old.lexicon.categories if old else {}) | learn_categories(sentences)
    derivations = derive(sentences, settings.reversed_relations, categories)
    texts = [derivation.text for derivation in derivations]
    grams = Grams(old.grams if old else []).extended(texts, settings.most_ngrams)
    used = sorted({action for derivation in derivations for action in derivation.actions})
    actions = Actions([*(old.actions if old else []), *used])
    lexicon = Lexicon.learn(sentences, derivations, categories)
    return Card(settings, grams.keys, actions.all, lexicon), derivations


def _stages(settings: ParserSettings, goes_on: bool) -> list[Stage]:
    schedule, share = settings.schedule, settings.pretraining_share
    if settings.architecture == "pipeline":
        share = settings.tagger_share
        return [Stage("morphology", share, schedule), Stage("syntax", 1 - share, schedule)]
    if goes_on or not settings.pretraining:
        return [Stage("joint", 1, schedule)]
    sizes = {name: getattr(schedule, name) for name in ("epochs", "steps", "min_steps", "checks")}
    short = schedule.model_copy(update={name: n and ceil(n * share) for name, n in sizes.items()})
    return [Stage("morphology", share, short), Stage("joint", 1 - share, schedule)]


def _train(
    stages: Sequence[Stage],
    card: Card,
    train: Sequence[DerivationItem],
    dev: Sequence[DerivationItem],
    folder: Path,
    job: Job,
) -> Outcome:
    """Its dev loss, and what ended it, are the last stage's."""
    earlier: Network | None = None
    budget = Stages(job, {stage.task: stage.share for stage in stages})
    for stage in stages:
        torch.manual_seed(job.seed)
        network = _starting_point(stage.task, card, job.parent, earlier)
        data = for_task(train, stage.task), for_task(dev, stage.task)
        collate = Collator(network.encoder.subwords)
        budget.run(loop := Loop(network, *data, collate, stage.schedule, budget.begin(stage.task)))
        if budget.is_main and stage.task in served_tasks(card.settings):
            folder.mkdir(parents=True, exist_ok=True)
            save_network(network, folder)
            card.save(folder)
        earlier = network
    return replace(budget.outcome(), dev_loss=loop.outcome.dev_loss, ended_by=loop.outcome.ended_by)


def _starting_point(
    task: Task, card: Card, parent: Path | None, earlier: Network | None
) -> Network:
    if parent:
        return load_network(task, card, parent)
    settings = card.settings
    context = Encoder.create(settings.encoder) if settings.encoder.pretrained else None
    network = Network(task, len(card.grams), Actions(card.actions), settings, context)
    if earlier and settings.pretraining:
        network.encoder.load_state_dict(earlier.encoder.state_dict())
    return network
