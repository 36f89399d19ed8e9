"""One side of the dual encoder: a text in, a vector out."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from sitrep.text.encoder import Encoder, pad
from sitrep.text.encoder_settings import Pooling
from sitrep.text.subwords import Tokens
from sitrep.training.device import best_device, has_fast_bf16

log = logging.getLogger(__name__)

_CONFIG, _HEAD = "tower.json", "head.safetensors"
_MOST_TOKENS = 512
_BATCH_TOKENS = {"cpu": 2048}  # what stays in its cache
_ACCELERATOR_BATCH_TOKENS = 16384


class Tower(nn.Module):
    """`head` weighs the tokens. It starts at zero, which is the plain mean."""

    def __init__(
        self, encoder: Encoder, pooling: Pooling, cosine: bool, prefixes: Sequence[str] = ("", "")
    ) -> None:
        """`prefixes` go before a question and before a passage."""
        super().__init__()
        self.prefixes = list(prefixes)
        self.encoder, self.pooling, self.cosine = encoder, pooling, cosine
        self.head = nn.Parameter(torch.zeros(encoder.width), requires_grad=pooling == "weighted")

    @classmethod
    def load(cls, folder: Path) -> Self:
        tower = cls(Encoder.load(folder), **json.loads((folder / _CONFIG).read_bytes()))
        tower.head.data.copy_(load_file(folder / _HEAD)["head"])
        return tower.to(best_device()).eval()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        config = {"pooling": self.pooling, "cosine": self.cosine, "prefixes": self.prefixes}
        (folder / _CONFIG).write_text(json.dumps(config))
        save_file({"head": self.head.detach().cpu()}, folder / _HEAD)

    def tokens(self, texts: Sequence[str], questions: bool = False) -> list[Tokens]:
        texts = [self.prefixes[not questions] + text for text in texts]
        return self.encoder.subwords.encode(texts, min(_MOST_TOKENS, self.encoder.max_tokens))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(ids, mask).float()  # (texts, tokens, width)
        if self.pooling == "first":
            pooled = states[:, 0]
        else:
            weights = (states * self.head).sum(-1).masked_fill(~mask, -torch.inf).softmax(-1)
            pooled = (states * weights[..., None]).sum(1)
        return nn.functional.normalize(pooled) if self.cosine else pooled

    @torch.no_grad()
    def encode(self, texts: Sequence[str], questions: bool = False) -> NDArray[np.float32]:
        tokens, device = self.tokens(texts, questions), self.head.device
        if cut := sum(own.cut for own in tokens):
            log.warning("%d texts are too long for the encoder. Only BM25 reads their ends.", cut)
        vectors = np.empty((len(texts), self.encoder.width), np.float32)
        waiting = sorted(range(len(texts)), key=lambda at: -len(tokens[at]))
        room = _BATCH_TOKENS.get(device.type, _ACCELERATOR_BATCH_TOKENS)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
            while waiting:
                size = room // len(tokens[waiting[0]])
                batch, waiting = waiting[:size], waiting[size:]
                padded = pad([tokens[at] for at in batch], device)
                vectors[batch] = self(padded["ids"], padded["mask"]).cpu().numpy()
        return vectors
