"""A small convolutional network that gives each token of a sentence the odds that it is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from sitrep.verifier.reports.wording import FEATURES

PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2

_WINDOW, _LAYERS = 3, 3
# Hidden words make it lean on the counts, which also show mistakes that training never made.
_HIDDEN_SHARE = 0.2


@dataclass(frozen=True)
class Item:
    words: list[int]
    traits: list[int]
    features: NDArray[np.float32]
    is_false: bool = False
    count: int = 1
    weight: int = 1
    slice: str = ""

    @property
    def length(self) -> int:
        return len(self.words)


def collate(items: Sequence[Item], random: Random | None) -> dict[str, Tensor]:
    words = np.zeros((len(items), max(item.length for item in items)), np.int64)
    traits = np.zeros((len(items), max(1, *(len(item.traits) for item in items))), np.int64)
    features = np.zeros((*words.shape, FEATURES), np.float32)
    for row, item in enumerate(items):
        words[row, : item.length], features[row, : item.length] = item.words, item.features
        traits[row, : len(item.traits)] = item.traits
    if random:
        hidden = np.random.default_rng(random.getrandbits(63)).random(words.shape) < _HIDDEN_SHARE
        words[hidden & (words != PADDING)] = UNKNOWN
    is_false = np.array([item.is_false for item in items], np.float32)
    arrays = {"words": words, "traits": traits, "features": features, "is_false": is_false}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class DoubtNetwork(nn.Module):
    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, width)
        nn.init.normal_(self.words.weight, std=0.1)
        self.features = nn.Linear(FEATURES, width)
        self.layers = nn.ModuleList(nn.Linear(_WINDOW * width, width) for _ in range(_LAYERS))
        self.head = nn.Linear(width, 1)
        nn.init.constant_(self.head.bias, -2)

    def doubts(self, words: Tensor, traits: Tensor, features: Tensor) -> Tensor:
        """(sentences, tokens), as logits. A sentence's own is their log-sum-exp."""
        present, held = (words != PADDING)[..., None], (traits != PADDING)[..., None]
        table = (self.words(traits) * held).sum(1) / held.sum(1).clamp(min=1).sqrt()
        states = self.words(words) + self.features(features) + table[:, None]
        for layer in self.layers:
            padded = functional.pad(states * present, (0, 0, 1, 1))
            window = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1)
            states = states + functional.relu(layer(window))
        return self.head(states).float().masked_fill(~present, -1e4).squeeze(-1)

    def forward(self, is_false: Tensor, **sentences: Tensor) -> Tensor:
        scores = self.doubts(**sentences).logsumexp(1)
        return functional.binary_cross_entropy_with_logits(scores, is_false, reduction="sum")
