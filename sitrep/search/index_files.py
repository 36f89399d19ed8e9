"""An index's folder: what it holds, and the checks that tie its parts together."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import TypeAdapter, ValidationError

from sitrep.artifacts.manifest import checksum
from sitrep.data.documents import Document
from sitrep.interface.errors import DamagedError, InputError
from sitrep.search.card import QUESTION, checksums
from sitrep.search.passages import Passages

BM25, DENSE, RERANKER = "bm25", "dense", "reranker"
_CONTENTS, _DOCUMENTS, _PASSAGES = "index.json", "documents.jsonl", "passages.npy"
_FORMAT = 1  # raise it with any change to the files or to the terms


@dataclass(frozen=True)
class Contents:
    """`files` has a checksum of the vectors and of the encoder, so neither can be swapped."""

    format: int
    encoder_id: str | None
    dense_weight: float
    files: dict[str, str]

    @classmethod
    def write(cls, folder: Path, encoder_id: str | None, dense_weight: float) -> None:
        contents = cls(_FORMAT, encoder_id, dense_weight, checksums(folder))
        (folder / _CONTENTS).write_bytes(TypeAdapter(cls).dump_json(contents, indent=1))

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / _CONTENTS
        if not path.is_file():
            raise InputError(
                f"{folder} holds no index. Make one with `sitrep export retriever DIR`."
            )
        try:
            contents = TypeAdapter(cls).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
        if contents.format != _FORMAT:
            raise InputError(f"{folder} is an index of another version of sitrep. Build it again.")
        return contents

    def verify(self, folder: Path) -> None:
        for name, expected in self.files.items():
            if not (folder / name).is_file():
                raise DamagedError(f"{folder} is damaged: {name} is missing.")
            if checksum(folder / name) == expected:
                continue
            if name.startswith(f"{DENSE}/{QUESTION}/"):
                raise DamagedError(f"{folder} was built with another encoder than it now holds.")
            raise DamagedError(f"{folder} is damaged: {name} differs from what was written.")


def write_passages(folder: Path, passages: Passages) -> None:
    with (folder / _DOCUMENTS).open("w", encoding="utf-8", newline="\n") as file:
        for document in passages.documents:
            print(json.dumps(asdict(document), ensure_ascii=False), file=file)
    np.save(folder / _PASSAGES, passages.table)


def read_passages(folder: Path) -> Passages:
    with (folder / _DOCUMENTS).open("rb") as file:
        documents = tuple(Document(**json.loads(line)) for line in file)
    return Passages(documents, np.load(folder / _PASSAGES))
