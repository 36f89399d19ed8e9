"""What the optional transformer makes of each sentence."""

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sitrep.text.encoder import Encoder, by_length

_MOST_KEPT_BYTES = 1_500_000_000


class Readings:
    """A transformer that is wholly frozen reads a training sentence once, not in every epoch."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._is_frozen = encoder, not list(encoder.parameters())
        self._kept: dict[tuple[int, ...], Tensor] = {}
        self._room = _MOST_KEPT_BYTES

    def __call__(self, pieces: Tensor, keep: bool) -> Tensor:
        """`pieces` is padded with -1. The states are (sentences, pieces, width)."""
        if not self._is_frozen:
            return self._read(pieces)
        keep = keep or bool(self._kept)  # the checks of a training read dev again and again
        keys = [tuple(piece for piece in row if piece >= 0) for row in pieces.tolist()]
        rows = {key: self._kept[key] for key in keys if key in self._kept}
        for batch in by_length(set(keys) - rows.keys(), pieces.device):
            ids = pad_sequence(list(map(pieces.new_tensor, batch)), True, -1)
            for key, states in zip(batch, self._read(ids), strict=True):
                own = states[: len(key)]
                rows[key] = own = own.to(torch.bfloat16, copy=True) if keep else own
                if keep and own.nbytes <= self._room:
                    self._kept[key], self._room = own, self._room - own.nbytes
        return pad_sequence([rows[key].float() for key in keys], batch_first=True)

    def _read(self, pieces: Tensor) -> Tensor:
        """A sentence with more pieces than the transformer has positions is read in parts."""
        parts = []
        for ids in pieces.split(self._encoder.max_tokens, 1):
            mask = ids >= 0
            mask[:, 0] = True
            parts.append(self._encoder(ids.clamp(min=0), mask))
        return torch.cat(parts, 1)
