"""What a trained retriever knows apart from its weights: `retriever.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from pydantic import TypeAdapter, ValidationError

from sitrep.errors import DamagedError, InputError
from sitrep.fingerprint import fingerprint
from sitrep.manifest import checksum

QUESTION, PASSAGE = "question", "passage"


@dataclass(frozen=True)
class Card:
    """`passage` names the folder that encodes passages. `encoder_id` covers both encoders."""

    FILE: ClassVar[str] = "retriever.json"

    encoder_id: str
    passage: str
    dense_weight: float

    def save(self, folder: Path) -> None:
        (folder / self.FILE).write_bytes(TypeAdapter(Card).dump_json(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / cls.FILE
        if not path.is_file():
            raise InputError(
                f"{folder} holds no retriever. Make one with `sitrep export retriever DIR`."
            )
        try:
            return TypeAdapter(cls).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error


def checksums(folder: Path) -> dict[str, str]:
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}


def encoder_id(folder: Path) -> str:
    return fingerprint(checksums(folder / QUESTION), checksums(folder / PASSAGE))
