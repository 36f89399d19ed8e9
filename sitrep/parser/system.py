"""The parser as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.example import Example
from sitrep.parser.parser import Parser
from sitrep.parser.settings import ParserSettings
from sitrep.training.job import Job, Outcome


@dataclass(frozen=True)
class ParserModel:
    parser: Parser

    def predict(self, inputs: Sequence[str]) -> list[str]:
        return [sentence.conllu() for sentence in self.parser.parse(inputs)]

    def strangeness(self, inputs: Sequence[str]) -> Mapping[str, float]:
        return {"unknown_tokens": self.parser.unknown_share(inputs)} if inputs else {}


@dataclass(frozen=True)
class ParserSystem:
    settings: ParserSettings

    def pretrained(self) -> Sequence[str]:
        name = self.settings.encoder.pretrained
        return [name] if name else []

    def fit(
        self,
        train: Sequence[Example[str]],
        dev: Sequence[Example[str]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        from sitrep.parser.fit import fit

        return fit(train, dev, folder, self.settings, job)

    def load(self, folder: Path) -> ParserModel:
        return ParserModel(Parser.load(folder))


SYSTEM = ParserSystem
