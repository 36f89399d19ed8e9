"""A language model's replies on disk, in a folder for each document, so that none is paid twice."""

import os
from dataclasses import astuple, dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.language_model.model import Prompt, Reply

_REPLY = TypeAdapter(Reply)


@dataclass(frozen=True)
class ReplyCache:
    """`asker` stands for the model and how it is asked."""

    folder: Path
    asker: str

    def get(self, doc_id: str, prompt: Prompt) -> Reply | None:
        try:
            reply = _REPLY.validate_json(self._path(doc_id, prompt).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return reply if reply.is_answer else None

    def put(self, doc_id: str, prompt: Prompt, reply: Reply) -> None:
        path = self._path(doc_id, prompt)
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_suffix(f".{os.getpid()}.partial")
        staged.write_bytes(_REPLY.dump_json(reply))
        staged.replace(path)

    def _path(self, doc_id: str, prompt: Prompt) -> Path:
        name = fingerprint(self.asker, astuple(prompt))
        return self.folder / fingerprint(doc_id) / f"{name}.json"
