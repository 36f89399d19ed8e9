"""What a trained retriever knows apart from its weights: `retriever.json`."""

from dataclasses import dataclass
from pathlib import Path

from sitrep.artifacts.cards import SystemCard
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import checksum

QUESTION, PASSAGE = "question", "passage"


@dataclass(frozen=True)
class Card(SystemCard):
    """`passage` names the folder that encodes passages. `encoder_id` covers both encoders."""

    system = "retriever"

    encoder_id: str
    passage: str
    dense_weight: float


def checksums(folder: Path) -> dict[str, str]:
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}


def encoder_id(folder: Path) -> str:
    return fingerprint(checksums(folder / QUESTION), checksums(folder / PASSAGE))
