"""Runs a published classifier of pairs of texts, as it comes."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.text.deberta import narrow_positions
from sitrep.text.encoder import by_length, pad
from sitrep.text.published import inputs_for, longest_input, reading, subwords_of
from sitrep.text.subwords import Tokens

_MOST_KEPT = 100_000  # pairs, of 3 kB each at most


class PairClassifier:
    """It reads a pair once in a process: the models that a night compares all share it."""

    def __init__(
        self, folder: Path, max_tokens: int, bf16: bool = False, device: torch.device | str = "cpu"
    ) -> None:
        from transformers import AutoConfig

        with reading(folder):
            self._config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self.folder, self.subwords, self._bf16 = folder, subwords_of(folder), bf16
        self._device = device
        self.max_tokens = min(max_tokens, longest_input(self._config))
        files = filter(Path.is_file, folder.iterdir())
        stamps = sorted((one.name, one.stat().st_ino, one.stat().st_mtime_ns) for one in files)
        self._known = _readings(fingerprint(stamps, bf16, str(device)))

    def tokens(self, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
        return self.subwords.encode(pairs, self.max_tokens)

    def _rows(self, pairs: Sequence[Tokens]) -> list[Tensor]:
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        new = {key: one for one in pairs if (key := tuple(one.ids)) not in self._known}
        for batch in by_length(new, self._network.device) if new else ():
            self._known.update(zip(batch, self._run([new[key] for key in batch]), strict=True))
        return [self._known[tuple(one.ids)] for one in pairs]

    @torch.no_grad()
    def _run(self, batch: Sequence[Tokens]) -> Tensor:
        device = self._network.device
        inputs = inputs_for(self._config, **pad(batch, device))
        with torch.autocast(device.type, enabled=False):  # whatever a training loop has set
            return self._kept(self._network(**inputs, output_hidden_states=True)).cpu()

    def _kept(self, output: Any) -> Tensor:
        """A row for each pair."""
        return output.logits.float()

    @cached_property
    def _network(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        dtype = torch.bfloat16 if self._bf16 else torch.float32
        with reading(self.folder):
            network = AutoModelForSequenceClassification.from_pretrained(
                self.folder, dtype=dtype, trust_remote_code=False
            )
        self._speed_up(network)
        return network.to(self._device).eval()

    def _speed_up(self, network: Any) -> None:
        narrow_positions(network)


@lru_cache(maxsize=2)
def _readings(model: str) -> dict[tuple[int, ...], Tensor]:
    return {}
