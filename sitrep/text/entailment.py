"""A published entailment model: does a premise support a statement, refute it, or neither?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from sitrep.data.documents import LABELS
from sitrep.interface.errors import InputError
from sitrep.text.pair_classifier import PairClassifier
from sitrep.text.subwords import Tokens

_OUTPUTS = ("entail", "contradict", "neutral")  # in the order of LABELS


class Entailment(PairClassifier):
    """Each pair is a premise and a statement."""

    def __init__(
        self, folder: Path, max_tokens: int, bf16: bool = False, device: torch.device | str = "cpu"
    ) -> None:
        super().__init__(folder, max_tokens, bf16, device)
        self.width = self._config.hidden_size
        self._order = _output_order(folder, self._config.id2label)

    def odds(self, pairs: Sequence[Tokens]) -> Tensor:
        """(pairs, labels): probabilities."""
        return self.read(pairs)[:, self.width :].exp()

    def read(self, pairs: Sequence[Tokens]) -> Tensor:
        """(pairs, width + labels): the first token's last state, then log-probabilities."""
        rows = self._rows(pairs)
        return torch.stack(rows) if rows else torch.zeros(0, self.width + len(LABELS))

    def _kept(self, output: Any) -> Tensor:
        odds = output.logits.float()[:, self._order].log_softmax(-1)
        return torch.cat([output.hidden_states[-1][:, 0].float(), odds], 1)


def _output_order(folder: Path, names: dict[int, str]) -> list[int]:
    order = [at for stem in _OUTPUTS for at, name in names.items() if name.lower().startswith(stem)]
    if len(order) != len(_OUTPUTS) or len(names) != len(_OUTPUTS):
        raise InputError(
            f"{folder} is no entailment model. Its labels are {', '.join(names.values())}, and "
            "must be entailment, neutral and contradiction."
        )
    return order
