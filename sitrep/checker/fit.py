"""Learns a trade's words from reports, and saves them as a folder."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from sitrep.checker.card import Card
from sitrep.checker.learning import learn
from sitrep.checker.problem import Written
from sitrep.checker.settings import CheckerSettings
from sitrep.data.example import Example
from sitrep.training.job import Job, Outcome


def fit(
    train: Sequence[Example[Written]],
    dev: Sequence[Example[Written]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: CheckerSettings,
    job: Job,
) -> Outcome:
    began = time.monotonic()
    reports = [Example(one.input.table, (one.input.text,)) for one in train]
    lexicon = learn(reports, settings.lexicon, settings.most_reports)
    folder.mkdir(parents=True, exist_ok=True)
    Card(lexicon).save(folder)
    usages = lexicon.types.values()
    words = sum(len(one.words) + len(one.senses) + len(one.superlatives) for one in usages)
    note = f"{words} wordings learned for {len(usages)} report types"
    return Outcome(0, time.monotonic() - began, "steps", None, notes=(note,))
