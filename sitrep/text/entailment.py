"""A published entailment model: does a premise support a statement, refute it, or neither?"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.documents import LABELS
from sitrep.interface.errors import InputError
from sitrep.text.encoder import pad
from sitrep.text.published import inputs_for, longest_input, reading, subwords_of
from sitrep.text.subwords import Tokens

_OUTPUTS = ("entail", "contradict", "neutral")  # in the order of LABELS
_BATCH_TOKENS = {"cpu": 1536}
_ACCELERATOR_BATCH_TOKENS = 16384
_MOST_KEPT = 100_000  # pairs, of 3 kB each


class Entailment:
    """It reads a pair once in a process: the models that a night compares all share it."""

    def __init__(
        self, folder: Path, max_tokens: int, bf16: bool = False, device: torch.device | str = "cpu"
    ) -> None:
        from transformers import AutoConfig

        with reading(folder):
            self._config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self.folder, self.subwords, self._bf16 = folder, subwords_of(folder), bf16
        self.width, self._device = self._config.hidden_size, device
        self.max_tokens = min(max_tokens, longest_input(self._config))
        self._order = _output_order(folder, self._config.id2label)
        stamps = sorted(
            (one.name, one.stat().st_ino, one.stat().st_mtime_ns) for one in _files(folder)
        )
        self._known = _readings(fingerprint(stamps, bf16, str(device)))

    def tokens(self, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
        """Each pair is a premise and a statement."""
        return self.subwords.encode(pairs, self.max_tokens)

    def odds(self, pairs: Sequence[Tokens]) -> Tensor:
        """(pairs, labels): probabilities."""
        return self.read(pairs)[:, self.width :].exp()

    def read(self, pairs: Sequence[Tokens]) -> Tensor:
        """(pairs, width + labels): the first token's last state, then log-probabilities."""
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        new = {key: one for one in pairs if (key := tuple(one.ids)) not in self._known}
        waiting = sorted(new, key=len, reverse=True)
        while waiting:
            room = _BATCH_TOKENS.get(self._network.device.type, _ACCELERATOR_BATCH_TOKENS)
            size = max(1, room // len(waiting[0]))
            batch, waiting = waiting[:size], waiting[size:]
            self._known.update(zip(batch, self._run([new[key] for key in batch]), strict=True))
        rows = [self._known[tuple(one.ids)] for one in pairs]
        return torch.stack(rows) if rows else torch.zeros(0, self.width + len(LABELS))

    @torch.no_grad()
    def _run(self, batch: Sequence[Tokens]) -> Tensor:
        device = self._network.device
        inputs = inputs_for(self._config, **pad(batch, device))
        with torch.autocast(device.type, enabled=False):  # whatever a training loop has set
            output = self._network(**inputs, output_hidden_states=True)
        odds = output.logits.float()[:, self._order].log_softmax(-1)
        return torch.cat([output.hidden_states[-1][:, 0].float(), odds], 1).cpu()

    @cached_property
    def _network(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        dtype = torch.bfloat16 if self._bf16 else torch.float32
        with reading(self.folder):
            network = AutoModelForSequenceClassification.from_pretrained(
                self.folder, dtype=dtype, trust_remote_code=False
            )
        return network.to(self._device).eval()


def _files(folder: Path) -> list[Path]:
    return list(filter(Path.is_file, folder.iterdir()))


@lru_cache(maxsize=1)
def _readings(model: str) -> dict[tuple[int, ...], Tensor]:
    return {}


def _output_order(folder: Path, names: dict[int, str]) -> list[int]:
    order = [at for stem in _OUTPUTS for at, name in names.items() if name.lower().startswith(stem)]
    if len(order) != len(_OUTPUTS) or len(names) != len(_OUTPUTS):
        raise InputError(
            f"{folder} is no entailment model. Its labels are {', '.join(names.values())}, and "
            "must be entailment, neutral and contradiction."
        )
    return order
