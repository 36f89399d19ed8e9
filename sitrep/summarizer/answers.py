"""A summarizer's answers, in the form that its problem judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.documents import Document
from sitrep.summarizer.card import Card
from sitrep.summarizer.condensing import term_counts
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.fit import as_lines
from sitrep.summarizer.summarizer import Summarizer


@dataclass(frozen=True)
class SummarizerModel:
    summarizer: Summarizer
    known_terms: Mapping[str, int]

    def predict(self, inputs: Sequence[Document]) -> list[str]:
        return [as_lines(self.summarizer.summarize(document)) for document in inputs]

    def strangeness(self, inputs: Sequence[Document]) -> Mapping[str, float]:
        if not (counts := term_counts(SentencePool.of([document]) for document in inputs)):
            return {}
        unknown = sum(count for term, count in counts.items() if term not in self.known_terms)
        return {"unknown_tokens": unknown / counts.total()}


def load(folder: Path) -> SummarizerModel:
    return SummarizerModel(Summarizer.load(folder), Card.load(folder).background)
