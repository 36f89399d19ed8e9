"""A published reranker: how well does a passage answer a query?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sitrep.interface.errors import InputError
from sitrep.text.int8 import suits_int8, to_int8
from sitrep.text.pair_classifier import PairClassifier
from sitrep.training.device import best_device, has_fast_bf16

_MAX_TOKENS = 320  # a passage has about 150


class Reranker(PairClassifier):
    def __init__(self, folder: Path) -> None:
        device = best_device()
        super().__init__(folder, _MAX_TOKENS, has_fast_bf16(device), device)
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
        if self._config.model_type == "xlm-roberta" and suits_int8(best_device()):
            to_int8(network.base_model)
