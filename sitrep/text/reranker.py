"""A published reranker: how well does a passage answer a query?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from sitrep.interface.errors import InputError
from sitrep.text.int8 import suits_int8, to_int8
from sitrep.text.pair_classifier import PairClassifier

_MAX_TOKENS = 320  # a passage has about 150


class Reranker(PairClassifier):
    def __init__(
        self, folder: Path, bf16: bool = False, device: torch.device | str = "cpu"
    ) -> None:
        super().__init__(folder, _MAX_TOKENS, bf16, device)
        if self._config.num_labels != 1:
            raise InputError(
                f"{folder} is no reranker. It has {self._config.num_labels} outputs, and must "
                "have one."
            )

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair is a query and a passage. Its score is a logit."""
        return [row.item() for row in self._rows(self.tokens(pairs))]

    def _speed_up(self, network: Any) -> None:
        """Only this family has been measured in int8. DeBERTa loses by it."""
        super()._speed_up(network)
        if self._config.model_type == "xlm-roberta" and not self._bf16 and suits_int8(self._device):
            to_int8(network.base_model)
