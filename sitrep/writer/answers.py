"""A writer's answers, in the form that its problem judges."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.writer.vocabulary import BYTES
from sitrep.writer.writer import Writer


@dataclass(frozen=True)
class WriterModel:
    writer: Writer

    def can_read(self, table: Table) -> bool:
        return not self.writer.card or self.writer.card.encoder.encode(table) is not None

    def write(self, tables: Sequence[Table]) -> list[Report]:
        return self.writer.write(tables)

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

    def unknown_words(self, inputs: Sequence[Table]) -> Counter[str]:
        """The words of the cells that the vocabulary has to spell in bytes, with their counts."""
        if not (card := self.writer.card):
            return Counter()
        cells = (cell for table in inputs for row in table.rows for cell in row)
        words, encode = Counter(" ".join(cells).split()), card.encoder.vocabulary.encode
        return Counter(
            {w: n for w, n in words.items() if any(token in BYTES for token in encode([f" {w}"]))}
        )


def load(folder: Path) -> WriterModel:
    return WriterModel(Writer.load(folder))
