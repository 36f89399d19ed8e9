"""What a method may need beyond the text. Models are loaded when one first asks for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.interface.errors import InputError
from sitrep.summarizer.card import NEURAL, Card, network_in
from sitrep.text.analyser import Analyser
from sitrep.training.systems import entry
from sitrep.training.upstream import load_analyser


class TableWriter(Protocol):
    """What the method neural needs of the writer that it has trained."""

    def can_read(self, table: Table) -> bool: ...

    def write(self, tables: Sequence[Table]) -> list[Report]: ...


@dataclass
class Resources:
    card: Card = field(default_factory=Card)
    folder: Path | None = None
    parser: Path | Analyser | None = None

    def check(self, method: str) -> None:
        """Refuse a method that lacks its model, before any text is read."""
        if method == "predicates" and not self.analyser.has_syntax:
            raise InputError(
                "The method predicates needs a parser. Ingest a treebank and run `sitrep run "
                "--only parser`, or name an exported one with --parser. Or use templates."
            )
        trained = {"supervised": self.card.classifier, "neural": network_in(self.folder)}
        if not trained.get(method, True):
            raise InputError(
                f"The method {method} has not been trained. Ingest documents and their summaries, "
                "and run `sitrep run --only summarizer`."
            )

    @cached_property
    def analyser(self) -> Analyser:
        parser = self.parser
        return load_analyser(parser) if parser is None or isinstance(parser, Path) else parser

    @cached_property
    def writer(self) -> TableWriter:
        assert self.folder is not None
        return entry("writer").open(self.folder / NEURAL)
