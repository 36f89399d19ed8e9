"""Trains the report checker on true sentences and on false ones made from them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from sitrep.table import Table
from sitrep.training.loop import Loop
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.reports.checker import ReportChecker, too_large
from sitrep.verifier.reports.falsehoods import falsehoods
from sitrep.verifier.reports.network import Item, collate
from sitrep.verifier.reports.tracing import Tracer
from sitrep.verifier.reports.wording import Wording, runs
from sitrep.verifier.settings import ReportSettings
from sitrep.verifier.stages import Stages
from sitrep.writer.alignment import Aligner
from sitrep.writer.bearings import learn_bearings
from sitrep.writer.mentions import Mentioned

Sentences = Sequence[tuple[Table, str]]

_MOST_DEV_SHARE = 0.15  # of `most_sentences`
_FEWEST_TO_CALIBRATE = 50


def fit_reports(
    train: Sentences, dev: Sentences, folder: Path, settings: ReportSettings, stages: Stages
) -> bool:
    """False where no report type has enough tables to learn from."""
    random = Random(stages.job.seed)
    train = _sample(train, settings.most_sentences, random)
    tables = Counter(table.report_type for table in {table for table, _ in train})
    if rare := sorted(name for name, count in tables.items() if count < settings.fewest_tables):
        stages.notes.append(f"fewer than {settings.fewest_tables} tables: {', '.join(rare)}")
    if not (train := [one for one in train if one[0].report_type not in rare]):
        return False
    tracer = Tracer(learn_bearings(train))
    found = [tracer.mentions(*one) for one in train]
    torch.manual_seed(stages.job.seed)
    checker = _new_checker(replace(tracer, aligner=Aligner.learn(found)), found, settings.width)

    others = defaultdict(list)
    for table in dict.fromkeys(table for table, _ in train):
        others[table.report_type].append(table)
    dev = [one for one in dev if one[0].report_type in checker.wordings]
    dev = _sample(dev, int(_MOST_DEV_SHARE * settings.most_sentences), random)
    items = _items(checker, found, others, settings.false_per_true, random, counted=True)
    held = _items(checker, [tracer.mentions(*one) for one in dev], others, 1, random, counted=False)
    job = stages.begin("reports")
    stages.run(Loop(checker.network, items, held, collate, settings.schedule, job))
    checker.network.cpu()
    judged = held if len(held) >= _FEWEST_TO_CALIBRATE else items
    checker.calibration = _calibration(checker, judged, settings.error_rate)
    if stages.is_main:
        checker.save(folder)
    return True


def _sample(sentences: Sentences, most: int, random: Random) -> Sentences:
    """Rare types are kept whole, and the order too, so that a table's sentences stay together."""
    seen: Counter[str] = Counter()
    ranks = {}
    for number in random.sample(range(len(sentences)), len(sentences)):
        if not too_large(*sentences[number]):
            seen[report_type := sentences[number][0].report_type] += 1
            ranks[number] = seen[report_type]
    return [sentences[number] for number in sorted(sorted(ranks, key=ranks.__getitem__)[:most])]


def _new_checker(tracer: Tracer, sentences: Sequence[Mentioned], width: int) -> ReportChecker:
    by_type = defaultdict(list)
    for sentence in sentences:
        by_type[sentence.table.report_type].append((sentence.table, tracer.tokens(sentence)))
    return ReportChecker(tracer, {name: Wording.learn(own) for name, own in by_type.items()}, width)


def _items(
    checker: ReportChecker,
    sentences: Sequence[Mentioned],
    others: dict[str, list[Table]],
    false_per_true: int,
    random: Random,
    counted: bool,
) -> list[Item]:
    """`counted` sentences are among those that the wording was learned from."""
    items, tracer = [], checker.tracer
    for sentence in sentences:
        table, tokens = sentence.table, tracer.tokens(sentence)
        left_out = set(runs(tokens)) if counted else ()
        items.append(checker.item(table, tokens, left_out))
        for text in falsehoods(sentence, others[table.report_type], false_per_true, random):
            false = tracer.tokens(tracer.mentions(table, text))
            # Another form of the same cell, such as a rounder number, is as true as the first.
            if [token.word for token in false] != [token.word for token in tokens]:
                items.append(replace(checker.item(table, false, left_out), is_false=True))
        if rivals := checker.wordings[table.report_type].rivals(table, tokens):
            at, word = random.choice(rivals)
            false = [*tokens[:at], tokens[at]._replace(word=word), *tokens[at + 1 :]]
            items.append(replace(checker.item(table, false, left_out), is_false=True))
    return items


def _calibration(checker: ReportChecker, items: Sequence[Item], error_rate: float) -> Calibration:
    """Most of the items are false, and few real sentences are: weights restore the balance."""
    is_false = np.array([item.is_false for item in items])
    share = np.clip(is_false.mean(), 0.01, 0.99)
    weights = np.where(is_false, error_rate / share, (1 - error_rate) / (1 - share))
    return Calibration.learn(checker.doubts(items)[0], is_false, weights)
