"""Trains a writer's network and saves it as a self-contained folder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from sitrep.artifacts.folders import include
from sitrep.artifacts.pretrained import locate
from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from sitrep.training.checkpoint import set_weights
from sitrep.training.job import Job, Outcome
from sitrep.training.loop import OVERALL, Loop
from sitrep.writer import corpus as preparation
from sitrep.writer.assignment import assign_types
from sitrep.writer.card import Card
from sitrep.writer.conversion import convert
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.items import Collator, ReportItem, make_items, mixed
from sitrep.writer.objective import Objective
from sitrep.writer.pieces import add_domain_words, learn_pieces, trim
from sitrep.writer.prose import can_spell, for_prose, of_loose_types
from sitrep.writer.seq2seq import StructureAwareSeq2Seq
from sitrep.writer.settings import WriterSettings
from sitrep.writer.slots import Slot
from sitrep.writer.smoothing import smooth
from sitrep.writer.style import Study, aligned, study
from sitrep.writer.t5 import (
    CHECKPOINT,
    T5Network,
    load_t5,
    move_to_vocabulary,
    new_t5,
    pretrained_pieces,
)
from sitrep.writer.vetting import ENTAILMENT
from sitrep.writer.vocabulary import EOS, Vocabulary

Network = T5Network | StructureAwareSeq2Seq

_SAMPLE = 16  # items that show which channels are large
_MOST_DEV_REPORTS = 600  # of each slice: checks must stay a small part of the time budget


@dataclass(frozen=True)
class Prepared:
    """A writer that is ready to train. `notes` count the examples that did not fit."""

    network: Network
    card: Card
    loop: Loop[ReportItem]
    notes: tuple[str, ...]
    sample: dict[str, Tensor]

    def serve(self, folder: Path) -> None:
        """Save the network, as it is now, in the form that writes reports."""
        if not isinstance(self.network, T5Network):
            return self.network.save(folder)
        copy = deepcopy(self.network).cpu().eval()
        smooth(copy.t5, lambda: Objective(copy)(**self.sample))
        return convert(copy.t5, folder)


def fit_network(
    train: Sequence[Example[Table]],
    dev: Sequence[Example[Table]],
    folder: Path,
    settings: WriterSettings,
    job: Job,
    studied: Study | None = None,
) -> Outcome:
    """`studied` saves reading the reports of `train` again."""
    prepared = prepare(train, dev, settings, job, studied)
    for progress in prepared.loop:
        job.on_progress(progress)
    notes = prepared.notes
    if prepared.loop.accelerator.is_main_process:
        _save(prepared, folder)
        if prepared.card.writes_prose:
            if name := settings.prose.entailment.pretrained:
                include(locate(name), folder / ENTAILMENT)
        elif settings.templates:
            notes += assign_types(folder, train, dev, settings)
    return replace(prepared.loop.outcome, notes=notes)


def prepare(
    train: Sequence[Example[Table]],
    dev: Sequence[Example[Table]],
    settings: WriterSettings,
    job: Job,
    studied: Study | None = None,
) -> Prepared:
    torch.manual_seed(job.seed)
    studied, is_prose = _subject(studied or study(train, settings), settings)
    settings = for_prose(settings) if is_prose else settings
    corpus = preparation.with_slots(studied.reports, lambda _: settings.mode != "plain")
    words, slots = preparation.count_words(corpus), preparation.slots_in(corpus)
    if not corpus:
        raise InputError(
            f"No example is left to train on: {'; '.join(studied.notes) or 'none was given'}."
        )
    has_t5 = settings.architecture == "t5" and job.parent and (job.parent / CHECKPOINT).is_dir()
    is_alike = has_t5 and job.parent and Card.load(job.parent).writes_prose == is_prose
    job = job.going_on_from(job.parent if is_alike else None)
    network, vocabulary = _starting_point(words, slots, settings, job.parent, is_prose)
    fields = preparation.fields_by_type([entry.table for entry in corpus])
    encoder = TableEncoder(
        vocabulary, fields, settings.max_source_tokens, settings.structure_tokens, is_prose
    )
    decoding = settings.beam, settings.length_penalty, settings.max_report_tokens
    served = dict.fromkeys(fields, "served")
    card = Card(encoder, served, *decoding, settings.architecture, studied.style)
    card = replace(card, greedy_first=settings.greedy_first)
    card = _with_repertoire(card, corpus) if settings.templates and not is_prose else card

    items, misfits = make_items(corpus, encoder, settings)
    notes = (*studied.notes, *(f"{count} {what}" for what, count in misfits.items()))
    if not items:
        raise InputError(f"No example is left to train on: {'; '.join(notes)}.")
    loop = Loop(
        Objective(network, settings.label_smoothing),
        mixed(items, settings.temperature),
        _dev_items(dev, card, settings),
        Collator(vocabulary, settings.scramble),
        settings.schedule,
        job,
    )
    sample = Collator(vocabulary, 0)(Random(0).sample(items, min(len(items), _SAMPLE)), None)
    return Prepared(network, card, loop, notes, sample)


def _subject(studied: Study, settings: WriterSettings) -> tuple[Study, bool]:
    """What the network learns, and whether that is free prose for a pretrained model."""
    if not (name := settings.prose.pretrained) or not (free := of_loose_types(studied, settings)):
        return studied, False
    if can_spell(name, free):
        note = f"the reports are free prose, so the network starts from {name}"
        return replace(free, notes=(*free.notes, note)), True
    note = (
        f"the reports are free prose in a language that {name} lacks: set writer.prose.pretrained"
    )
    return replace(studied, notes=(*studied.notes, note)), False


def _with_repertoire(card: Card, corpus: Sequence[preparation.Templated]) -> Card:
    vocabulary = card.encoder.vocabulary
    by_shape = defaultdict(list)
    for entry in corpus:
        by_shape[card.shape(entry.table)].append(entry)
    slots, pairs = {}, {}
    for shape, own in by_shape.items():
        targets = ([*vocabulary.encode(parts), EOS] for entry in own for parts in entry.templates)
        slots[shape] = tuple(vocabulary.ids[slot] for slot in preparation.slots_in(own))
        pairs[shape] = tuple(sorted(set().union(*map(card.pairs_in, targets))))
    return replace(card, slots=slots, pairs=pairs)


def _starting_point(
    words: Counter[str],
    slots: tuple[Slot, ...],
    settings: WriterSettings,
    parent: Path | None,
    is_prose: bool,
) -> tuple[Network, Vocabulary]:
    if parent:
        old = Card.load(parent).encoder.vocabulary
        t5, scores, rows = load_t5(parent / CHECKPOINT, settings.dropout), old.pieces, old.ids
        # Old words were weighed when the parent was trained; only characters are added.
        pieces = add_domain_words(scores, words, most=0)
        slots = tuple(dict.fromkeys(old.slots + slots))
    elif settings.pretrained:
        folder = locate(settings.pretrained)
        t5, (scores, rows) = load_t5(folder, settings.dropout), pretrained_pieces(folder)
        pieces = add_domain_words(scores, words, settings.added_words)
        pieces = pieces if is_prose else trim(pieces, words)  # prose has to spell new names
    else:
        vocabulary = Vocabulary(learn_pieces(words, settings.shape.pieces), slots)
        if settings.architecture == "seq2seq":
            return StructureAwareSeq2Seq(vocabulary, settings.shape.width), vocabulary
        return T5Network(new_t5(settings.shape, vocabulary, settings.dropout)), vocabulary
    vocabulary = Vocabulary(pieces, slots)
    move_to_vocabulary(t5, scores, rows, vocabulary)
    return T5Network(t5), vocabulary


def _dev_items(
    dev: Sequence[Example[Table]], card: Card, settings: WriterSettings
) -> list[ReportItem]:
    known = [example for example in dev if example.input.report_type in card.served]
    usable = {slot.reference for slot in card.encoder.vocabulary.slots}.__contains__
    corpus = preparation.with_slots(aligned(known, card.style), usable)
    items, _ = make_items(corpus, card.encoder, settings)
    Random(0).shuffle(items)
    taken: Counter[str] = Counter()
    sample = []
    for item in items:
        if taken[item.slice] < _MOST_DEV_REPORTS:
            taken[item.slice] += item.count
            sample.append(item)
    return sample


def _save(prepared: Prepared, folder: Path) -> None:
    """Save the best model, and any checkpoint that is better for one report type."""
    network, served = prepared.network, dict(prepared.card.served)
    if isinstance(network, T5Network):
        network.t5.save_pretrained(folder / CHECKPOINT)
    prepared.serve(folder / "served")
    for number, (slices, weights) in enumerate(prepared.loop.best_weights()):
        if OVERALL not in slices:
            set_weights(prepared.loop.model, weights)
            prepared.serve(folder / f"served-{number}")
            served |= dict.fromkeys(slices, f"served-{number}")
    replace(prepared.card, served=served).save(folder)
