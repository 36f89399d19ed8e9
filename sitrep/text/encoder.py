"""A BERT-family text encoder with its tokenizer: pretrained, or small and new."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from sitrep.interface.errors import InputError
from sitrep.text.bert import Embeddings, Layer, Shape
from sitrep.text.bert_checkpoints import read_checkpoint
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.text.subwords import Subwords, Tokens

_CONFIG, _WEIGHTS = "encoder.json", "encoder.safetensors"


class Encoder(nn.Module):
    """`encoder(**pad(encoder.subwords.encode(texts)))` is (texts, tokens, width).

    That is `embed(ids, types)` and then `layer(states, mask)` for each of `layers`. What is frozen
    is a buffer, so neither optimizers nor training checkpoints hold it.
    """

    def __init__(self, shape: Shape, subwords: Subwords, settings: EncoderSettings) -> None:
        super().__init__()
        self.shape, self.subwords, self.settings = shape, subwords, settings
        self.embed = Embeddings(shape, settings.dropout)
        self.layers = nn.ModuleList(Layer(shape, settings.dropout) for _ in range(shape.layers))
        if not settings.pretrained:
            return
        if settings.frozen_words or settings.frozen_layers:
            _freeze(self.embed.words.half())  # the table is most of a multilingual model
        if settings.frozen_layers:
            for part in (self.embed, *self.layers[: settings.frozen_layers]):
                _freeze(part)

    @classmethod
    def create(cls, settings: EncoderSettings, texts: Iterable[str] = ()) -> Self:
        """From scratch, the tokenizer is learned from `texts` and torch's seed sets the weights."""
        if settings.pretrained:
            shape, weights, subwords = read_checkpoint(settings.pretrained, settings.layers)
            encoder = cls(shape, subwords, settings)
            encoder.load_state_dict(weights)
            return encoder.eval()
        subwords, width = Subwords.learn(texts, settings.pieces), settings.width
        shape = Shape(len(subwords), width, settings.layers or 2, width // 32, 4 * width)
        encoder = cls(shape, subwords, settings)
        encoder._initialize()
        return encoder.eval()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """It is frozen as it was saved, so training can go on from it."""
        config = json.loads((folder / _CONFIG).read_bytes())
        settings = EncoderSettings(**config["settings"])
        encoder = cls(Shape(**config["shape"]), Subwords.load(folder), settings)
        encoder.load_state_dict(load_file(folder / _WEIGHTS))
        return encoder.eval()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        config = {"shape": asdict(self.shape), "settings": self.settings.model_dump()}
        (folder / _CONFIG).write_text(json.dumps(config, indent=1), "utf-8")
        save_file({name: w.cpu() for name, w in self.state_dict().items()}, folder / _WEIGHTS)
        self.subwords.save(folder)

    @property
    def width(self) -> int:
        return self.shape.width

    @property
    def max_tokens(self) -> int:
        return self.shape.positions

    def forward(self, ids: Tensor, mask: Tensor, types: Tensor | None = None) -> Tensor:
        if ids.size(1) > self.max_tokens:
            raise InputError(
                f"A text has {ids.size(1)} tokens, and the encoder reads {self.max_tokens}."
            )
        states = self.embed(ids, types)
        for layer in self.layers:
            states = layer(states, mask)
        return states

    @torch.no_grad()
    def _initialize(self) -> None:
        for part in self.modules():
            if isinstance(part, nn.Embedding):
                part.weight.normal_(std=0.02)
        self.embed.types.weight.mul_(0.3)
        # Positions start as waves, so that a short training can already attend to neighbours.
        speeds = 1000 ** -torch.linspace(0, 1, self.width // 2)
        angles = torch.arange(self.max_tokens)[:, None] * speeds
        self.embed.positions.weight.copy_(0.015 * torch.cat([angles.sin(), angles.cos()], 1))


def pad(batch: Sequence[Tokens], device: torch.device | None = None) -> dict[str, Tensor]:
    """The encoder's `ids`, `mask` and `types`, each (batch, tokens)."""
    longest = max(map(len, batch))
    ids = torch.tensor([t.ids + [0] * (longest - len(t)) for t in batch])
    types = torch.tensor([t.types + [0] * (longest - len(t)) for t in batch])
    mask = torch.arange(longest) < torch.tensor([len(t) for t in batch])[:, None]
    return {"ids": ids.to(device), "mask": mask.to(device), "types": types.to(device)}


def _freeze(module: nn.Module) -> None:
    for part in module.modules():
        for name, weight in list(part.named_parameters(recurse=False)):
            delattr(part, name)
            part.register_buffer(name, weight.detach())
