"""A text encoder with its tokenizer: pretrained, or small and new."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from sitrep.artifacts.pretrained import locate
from sitrep.interface.errors import InputError
from sitrep.text.bert import Bert, Hook, Shape
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.text.published import Published, subwords_of
from sitrep.text.subwords import Subwords, Tokens

_CONFIG, _WEIGHTS = "encoder.json", "encoder.safetensors"
_CPU_BATCH_TOKENS, _BATCH_TOKENS = 1536, 16384

Ids = tuple[int, ...]


class Encoder(nn.Module):
    """`encoder(**pad(encoder.subwords.encode(texts)))` is (texts, tokens, width).

    What is frozen is a buffer, so neither optimizers nor training checkpoints hold it.
    """

    def __init__(
        self, body: Bert | Published, subwords: Subwords, settings: EncoderSettings
    ) -> None:
        super().__init__()
        self.body, self.subwords, self.settings = body, subwords, settings
        self.width, self.heads, self.max_tokens = body.width, body.heads, body.max_tokens
        self.depth = len(body.layers)
        if not settings.pretrained:
            return
        if settings.frozen_words or settings.frozen_layers:
            _freeze(body.words.half())  # the table is most of a multilingual model
        if settings.frozen_layers:
            for part in (body.embed, *body.layers[: settings.frozen_layers]):
                _freeze(part)

    @classmethod
    def create(cls, settings: EncoderSettings, texts: Iterable[str] = ()) -> Self:
        """From scratch, the tokenizer is learned from `texts` and torch's seed sets the weights."""
        if settings.pretrained:
            folder = locate(settings.pretrained)
            published = Published(folder, settings.layers, settings.dropout)
            return cls(published, subwords_of(folder), settings).eval()
        subwords, width = Subwords.learn(texts, settings.pieces), settings.width
        shape = Shape(len(subwords), width, settings.layers or 2, width // 32, 4 * width)
        body = Bert(shape, settings.dropout)
        body.initialize()
        return cls(body, subwords, settings).eval()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """It is frozen as it was saved, so training can go on from it."""
        config = json.loads((folder / _CONFIG).read_bytes())
        settings = EncoderSettings(**config["settings"])
        body: Bert | Published
        if "shape" in config:
            body = Bert(Shape(**config["shape"]), settings.dropout)
            body.load_state_dict(load_file(folder / _WEIGHTS))
        else:
            body = Published(folder, None, settings.dropout)
        return cls(body, Subwords.load(folder), settings).eval()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        config: dict[str, Any] = {"settings": self.settings.model_dump()}
        if isinstance(self.body, Bert):
            config["shape"] = asdict(self.body.shape)
            save_file({n: w.cpu() for n, w in self.body.state_dict().items()}, folder / _WEIGHTS)
        else:
            self.body.save(folder)
        (folder / _CONFIG).write_text(json.dumps(config, indent=1), "utf-8")
        self.subwords.save(folder)

    def forward(
        self,
        ids: Tensor,
        mask: Tensor,
        types: Tensor | None = None,
        before: Hook | None = None,
        after: Hook | None = None,
        wanted: int | None = None,
    ) -> Tensor:
        """The states of the first `wanted` tokens. The hooks are called around each layer."""
        if ids.size(1) > self.max_tokens:
            raise InputError(
                f"A text has {ids.size(1)} tokens, and the encoder reads {self.max_tokens}."
            )
        return self.body(ids, mask, types, before, after, wanted)


def pad(batch: Sequence[Tokens], device: torch.device | None = None) -> dict[str, Tensor]:
    """The encoder's `ids`, `mask` and `types`, each (batch, tokens)."""
    longest = max(map(len, batch))
    ids = torch.tensor([t.ids + [0] * (longest - len(t)) for t in batch])
    types = torch.tensor([t.types + [0] * (longest - len(t)) for t in batch])
    mask = torch.arange(longest) < torch.tensor([len(t) for t in batch])[:, None]
    return {"ids": ids.to(device), "mask": mask.to(device), "types": types.to(device)}


def by_length(texts: Iterable[Ids], device: torch.device) -> Iterator[list[Ids]]:
    """Batches with little padding, of a size that suits the device."""
    waiting = sorted(texts, key=lambda ids: (-len(ids), ids))
    room, at = _CPU_BATCH_TOKENS if device.type == "cpu" else _BATCH_TOKENS, 0
    while at < len(waiting):
        size = max(1, room // len(waiting[at]))
        yield waiting[at : at + size]
        at += size


def _freeze(module: nn.Module) -> None:
    for part in module.modules():
        for name, weight in list(part.named_parameters(recurse=False)):
            delattr(part, name)
            part.register_buffer(name, weight.detach())
