"""Trains a writer and saves it as a self-contained folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from transformers import T5ForConditionalGeneration

from sitrep.errors import InputError
from sitrep.example import Example
from sitrep.pretrained import locate
from sitrep.table import Table
from sitrep.training.checkpoint import set_weights
from sitrep.training.job import Job, Outcome
from sitrep.training.loop import OVERALL, Loop
from sitrep.writer import corpus as preparation
from sitrep.writer.card import Card
from sitrep.writer.conversion import convert
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.guard import Guard
from sitrep.writer.items import Collator, Item, make_items
from sitrep.writer.network import Objective, load_t5, move_to_vocabulary, new_t5, pretrained_pieces
from sitrep.writer.pieces import add_domain_words, learn_pieces, trim
from sitrep.writer.settings import WriterSettings
from sitrep.writer.template import Slot
from sitrep.writer.vocabulary import Vocabulary

CHECKPOINT = "transformers"
_MOST_DEV_ITEMS = 600


def fit(
    train: Sequence[Example[Table]],
    dev: Sequence[Example[Table]],
    folder: Path,
    settings: WriterSettings,
    job: Job,
) -> Outcome:
    torch.manual_seed(job.seed)
    found = preparation.find_all_mentions(train)
    guard = Guard.learn([report for reports in found for report in reports])
    corpus = preparation.make_templates(found, guard.aligner, lambda _: settings.mode != "plain")
    words, slots = preparation.count_words(corpus), preparation.slots_in(corpus)
    t5, vocabulary = _starting_point(words, slots, settings, job.parent)
    fields = preparation.fields_by_type(train)
    encoder = TableEncoder(
        vocabulary, fields, settings.max_source_tokens, settings.structure_tokens
    )
    items, misfits = make_items(corpus, encoder, settings)
    notes = tuple(f"{count} {what}" for what, count in misfits.items())
    if not items:
        raise InputError(f"No example is left to train on: {'; '.join(notes) or 'none was given'}.")

    objective = Objective(t5, settings.label_smoothing)
    collate = Collator(vocabulary, settings.scramble)
    dev_items = _dev_items(dev, guard, encoder, settings)
    loop = Loop(objective, items, dev_items, collate, settings.schedule, job)
    for progress in loop:
        job.on_progress(progress)

    if loop.accelerator.is_main_process:
        t5.save_pretrained(folder / CHECKPOINT)
        served = _serve(loop, t5, list(fields), folder)
        decoding = settings.beam, settings.length_penalty, settings.max_report_tokens
        Card(encoder, guard, served, *decoding).save(folder)
    return replace(loop.outcome, notes=notes)


def _starting_point(
    words: Counter[str], slots: tuple[Slot, ...], settings: WriterSettings, parent: Path | None
) -> tuple[T5ForConditionalGeneration, Vocabulary]:
    if parent:
        old = Card.load(parent).encoder.vocabulary
        t5, scores, rows = load_t5(parent / CHECKPOINT, settings.dropout), old.pieces, old.ids
        # Old words were weighed when the parent was trained; only characters are added.
        pieces = add_domain_words(scores, words, most=0)
        slots = tuple(dict.fromkeys(old.slots + slots))
    elif settings.pretrained:
        folder = locate(settings.pretrained)
        t5, (scores, rows) = load_t5(folder, settings.dropout), pretrained_pieces(folder)
        pieces = trim(add_domain_words(scores, words, settings.added_words), words)
    else:
        vocabulary = Vocabulary(learn_pieces(words, settings.shape.pieces), slots)
        return new_t5(settings.shape, vocabulary, settings.dropout), vocabulary
    vocabulary = Vocabulary(pieces, slots)
    move_to_vocabulary(t5, scores, rows, vocabulary)
    return t5, vocabulary


def _dev_items(
    dev: Sequence[Example[Table]], guard: Guard, encoder: TableEncoder, settings: WriterSettings
) -> list[Item]:
    known = [example for example in dev if example.input.report_type in encoder.fields]
    usable = {slot.reference for slot in encoder.vocabulary.slots}.__contains__
    corpus = preparation.make_templates(preparation.find_all_mentions(known), guard.aligner, usable)
    items, _ = make_items(corpus, encoder, settings)
    Random(0).shuffle(items)
    taken: Counter[str] = Counter()
    sample = []
    for item in items:
        if taken[item.slice] < _MOST_DEV_ITEMS:
            taken[item.slice] += item.count
            sample.append(item)
    return sample


def _serve(
    loop: Loop[Item], t5: T5ForConditionalGeneration, types: list[str], folder: Path
) -> dict[str, str]:
    """Convert the best model, and any that is better for one type; name each type's folder."""
    convert(t5, folder / "served")
    served = dict.fromkeys(types, "served")
    for number, (slices, weights) in enumerate(loop.best_weights()):
        if OVERALL not in slices:
            set_weights(loop.model, weights)
            convert(t5, folder / f"served-{number}")
            served |= dict.fromkeys(slices, f"served-{number}")
    return served
