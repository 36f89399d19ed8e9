"""The writer as the pipeline sees it."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.training.job import Job, Outcome
from sitrep.writer.card import Card
from sitrep.writer.settings import WriterSettings
from sitrep.writer.style import study
from sitrep.writer.vocabulary import BYTES
from sitrep.writer.writer import Writer


@dataclass(frozen=True)
class WriterModel:
    writer: Writer

    def predict(self, inputs: Sequence[Table]) -> list[str]:
        return [report.text for report in self.writer.write(inputs)]

    def strangeness(self, inputs: Sequence[Table]) -> Mapping[str, float]:
        if not self.writer.card or not self.writer.card.served or not inputs:
            return {}
        encoder = self.writer.card.encoder
        ids = [token for table in inputs for token in encoder.ids(table)]
        too_long = sum(
            not source or source.hidden_rows > 0 for source in map(encoder.encode, inputs)
        )
        return {
            "unknown_tokens": sum(token in BYTES for token in ids) / len(ids),
            "over_long_tables": too_long / len(inputs),
        }


@dataclass(frozen=True)
class WriterSystem:
    settings: WriterSettings

    def pretrained(self) -> Sequence[str]:
        return [self.settings.pretrained] if self.settings.pretrained else []

    def fit(
        self,
        train: Sequence[Example[Table]],
        dev: Sequence[Example[Table]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        """The words are those of the `baseline`, where it is given."""
        began, settings = time.monotonic(), self.settings
        baseline = Card.load(upstream["baseline"]).style if "baseline" in upstream else None
        most = max(Counter(example.input.report_type for example in train).values(), default=0)
        if settings.architecture != "templates" and (
            most >= settings.fewest_reports or not settings.templates
        ):
            from sitrep.writer.fit import fit

            return fit(train, dev, folder, settings, job, study(train, settings, baseline))
        studied = study(train, settings, baseline)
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

    def load(self, folder: Path) -> WriterModel:
        return WriterModel(Writer.load(folder))


SYSTEM = WriterSystem
