"""Everything that a trained editor knows apart from its weights: `editor.json`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.editor.lexicon import Lexicon
from sitrep.editor.settings import EditorSettings
from sitrep.editor.tags import Tag
from sitrep.errors import DamagedError, InputError

_FILE = "editor.json"
ENCODER, PARSER, WEIGHTS = "encoder", "parser", "decoder.safetensors"


@dataclass(frozen=True)
class Card:
    """`tags` opens with KEEP. `sentences` has each trained task, with how many it reads at once.

    `pairs` counts the training pairs by what became of them, and `coverage` is the phrase
    vocabulary's.
    """

    settings: EditorSettings
    sentences: dict[str, int]
    pairs: dict[str, int]
    coverage: dict[str, dict[int, float]]
    tags: tuple[Tag, ...]
    lexicon: Lexicon
    precedents: tuple[str, ...]

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(TypeAdapter(Card).dump_json(self))

    @staticmethod
    def load(folder: Path) -> Card:
        path = folder / _FILE
        if not path.is_file():
            raise InputError(f"{folder} holds no editor. Make one with `sitrep export editor DIR`.")
        try:
            return TypeAdapter(Card).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
