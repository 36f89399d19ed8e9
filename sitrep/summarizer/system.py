"""The summarizer as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.summarizer.card import Card
from sitrep.summarizer.condensing import term_counts
from sitrep.summarizer.corpus import Corpus
from sitrep.summarizer.fit import as_lines, fit
from sitrep.summarizer.settings import SummarizerSettings
from sitrep.summarizer.summarizer import Summarizer
from sitrep.training.job import Job, Outcome


@dataclass(frozen=True)
class SummarizerModel:
    summarizer: Summarizer
    known_terms: Mapping[str, int]

    def predict(self, inputs: Sequence[Document]) -> list[str]:
        return [as_lines(self.summarizer.summarize(document)) for document in inputs]

    def strangeness(self, inputs: Sequence[Document]) -> Mapping[str, float]:
        if not (counts := term_counts(Corpus.of([document]) for document in inputs)):
            return {}
        unknown = sum(count for term, count in counts.items() if term not in self.known_terms)
        return {"unknown_tokens": unknown / counts.total()}


@dataclass(frozen=True)
class SummarizerSystem:
    settings: SummarizerSettings

    def pretrained(self) -> Sequence[str]:
        name = self.settings.neural.pretrained
        return [name] if name and "neural" in self.settings.methods else []

    def fit(
        self,
        train: Sequence[Example[Document]],
        dev: Sequence[Example[Document]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        return fit(train, dev, upstream.get("parser"), folder, self.settings, job)

    def load(self, folder: Path) -> SummarizerModel:
        return SummarizerModel(Summarizer.load(folder), Card.load(folder).background)


SYSTEM = SummarizerSystem
