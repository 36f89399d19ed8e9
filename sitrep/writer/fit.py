"""Learns a writer: templates, and a network too where there are reports enough."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.training.job import Job, Outcome
from sitrep.writer.card import Card
from sitrep.writer.settings import WriterSettings
from sitrep.writer.style import study


def fit(
    train: Sequence[Example[Table]],
    dev: Sequence[Example[Table]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: WriterSettings,
    job: Job,
) -> Outcome:
    """The words are those of the `baseline`, where it is given."""
    began = time.monotonic()
    baseline = Card.load(upstream["baseline"]).style if "baseline" in upstream else None
    most = max(Counter(example.input.report_type for example in train).values(), default=0)
    studied = study(train, settings, baseline)
    if settings.architecture != "templates" and (
        most >= settings.fewest_reports or not settings.templates
    ):
        from sitrep.writer.fit_network import fit_network

        return fit_network(train, dev, folder, settings, job, studied)
    folder.mkdir(parents=True, exist_ok=True)
    Card(learned=studied.style, templated=tuple(studied.style.templates)).save(folder)
    count = sum(len(book.templates) for book in studied.style.books.values())
    return Outcome(
        0,
        time.monotonic() - began,
        "steps",
        None,
        0,
        (f"{count} templates, and no network", *studied.notes),
    )
