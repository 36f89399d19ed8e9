"""How a sentence-transformers model says that it is to be used: its pooling and its prefixes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sitrep.interface.errors import InputError
from sitrep.text.encoder_settings import Pooling

_PASSAGE_PROMPTS = ("document", "passage", "corpus")


@dataclass(frozen=True)
class Declared:
    pooling: Pooling = "weighted"
    question_prefix: str = ""
    passage_prefix: str = ""

    @classmethod
    def read(cls, folder: Path) -> Self:
        """A model that declares nothing has the defaults."""
        pooling = _json(next(folder.glob("*_Pooling/config.json"), None))
        is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
        passage = next(filter(None, map(prompts.get, _PASSAGE_PROMPTS)), "")
        return cls("first" if is_first else "weighted", prompts.get("query") or "", passage)


def _json(path: Path | None) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes()) if path and path.is_file() else {}
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
