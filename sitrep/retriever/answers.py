"""A retriever's answers, in the form that its problem judges."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.retriever.problem import DEPTH
from sitrep.retriever.settings import RetrieverSettings
from sitrep.search.card import Card
from sitrep.search.index import Index


@dataclass(frozen=True)
class RetrieverModel:
    index: Index

    def predict(self, inputs: Sequence[str]) -> list[str]:
        return [json.dumps(own, ensure_ascii=False) for own in self.index.rankings(inputs, DEPTH)]

    def strangeness(self, inputs: Sequence[str]) -> Mapping[str, float]:
        return {"unknown_terms": self.index.unknown_share(inputs)} if inputs else {}


def load(folder: Path) -> RetrieverModel:
    """`folder / "index"` was built with this model."""
    index = Index.load(folder / "index")
    if Card.path(folder).exists() and Card.load(folder).encoder_id != index.encoder_id:
        raise InputError(f"The index in {folder} was not built with the retriever there.")
    return RetrieverModel(index)


def untrained(settings: RetrieverSettings, index: Path) -> RetrieverModel:
    """BM25 alone, which is all that `index` has."""
    return RetrieverModel(Index.load(index))
