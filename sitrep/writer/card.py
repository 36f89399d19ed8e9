"""Everything that a trained writer knows apart from its weights: `writer.json`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.errors import DamagedError, InputError
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.guard import Guard

_FILE = "writer.json"


@dataclass(frozen=True)
class Card:
    """`served` names the folder that writes each report type."""

    encoder: TableEncoder
    guard: Guard
    served: dict[str, str]
    beam: int
    length_penalty: float
    max_report_tokens: int
    architecture: str = "t5"

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(TypeAdapter(Card).dump_json(self))

    @staticmethod
    def load(folder: Path) -> Card:
        path = folder / _FILE
        if not path.is_file():
            raise InputError(f"{folder} holds no writer. Make one with `sitrep export writer DIR`.")
        try:
            return TypeAdapter(Card).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
