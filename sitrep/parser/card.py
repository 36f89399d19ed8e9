"""Everything that a trained parser knows apart from its weights: `parser.json`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.errors import DamagedError, InputError
from sitrep.parser.lexicon import Lexicon
from sitrep.parser.settings import ParserSettings
from sitrep.parser.transitions import Action

_FILE = "parser.json"


@dataclass(frozen=True)
class Card:
    settings: ParserSettings
    grams: list[int]
    actions: list[Action]
    lexicon: Lexicon

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(TypeAdapter(Card).dump_json(self))

    @staticmethod
    def load(folder: Path) -> Card:
        path = folder / _FILE
        if not path.is_file():
            raise InputError(f"{folder} holds no parser. Make one with `sitrep export parser DIR`.")
        try:
            return TypeAdapter(Card).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
