"""A parser's answers, in the form that its problem judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.parser.parser import Parser


@dataclass(frozen=True)
class ParserModel:
    parser: Parser

    def predict(self, inputs: Sequence[str]) -> list[str]:
        return [sentence.conllu() for sentence in self.parser.parse(inputs)]

    def strangeness(self, inputs: Sequence[str]) -> Mapping[str, float]:
        return {"unknown_tokens": self.parser.unknown_share(inputs)} if inputs else {}


def load(folder: Path) -> ParserModel:
    return ParserModel(Parser.load(folder))
