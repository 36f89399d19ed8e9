"""The retriever as the pipeline sees it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.retriever.card import Card
from sitrep.retriever.index import Index
from sitrep.retriever.problem import DEPTH
from sitrep.retriever.settings import RetrieverSettings
from sitrep.training.job import Job, Outcome


@dataclass(frozen=True)
class RetrieverModel:
    index: Index

    def predict(self, inputs: Sequence[str]) -> list[str]:
        return [json.dumps(own, ensure_ascii=False) for own in self.index.rankings(inputs, DEPTH)]

    def strangeness(self, inputs: Sequence[str]) -> Mapping[str, float]:
        return {"unknown_terms": self.index.unknown_share(inputs)} if inputs else {}


@dataclass(frozen=True)
class RetrieverSystem:
    settings: RetrieverSettings

    def pretrained(self) -> Sequence[str]:
        return [name] if (name := self.settings.encoder.pretrained) else []

    def fit(
        self,
        train: Sequence[Example[str]],
        dev: Sequence[Example[str]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        from sitrep.retriever.fit import fit

        return fit(train, dev, Index.load(upstream["index"]).documents, folder, self.settings, job)

    def load(self, folder: Path) -> RetrieverModel:
        """`folder / "index"` was built with this model."""
        index = Index.load(folder / "index")
        if Card.path(folder).exists() and Card.load(folder).encoder_id != index.encoder_id:
            raise InputError(f"The index in {folder} was not built with the retriever there.")
        return RetrieverModel(index)


SYSTEM = RetrieverSystem
