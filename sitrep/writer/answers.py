"""A writer's answers, in the form that its problem judges."""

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


def load(folder: Path) -> WriterModel:
    return WriterModel(Writer.load(folder))
