"""Segmented texts as the tagger's input."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import torch
from torch import Tensor

from sitrep.data.edit_requests import TASKS
from sitrep.editor.lexicon import RARE, Lexicon, shape
from sitrep.editor.segmentation import Segmented
from sitrep.text.encoder import Encoder, pad
from sitrep.text.subwords import Tokens

_HIDDEN_UNITS = 0.05  # in training, so that a tag does not hang on its neighbours' names


@dataclass(frozen=True)
class TaggingItem:
    """The encoder reads the text as it is written; `pieces` gives each unit's piece in it."""

    slice: str
    tokens: Tokens
    pieces: list[int]
    names: list[int]
    shapes: list[int]
    labels: list[int] = field(default_factory=list)
    taught: list[bool] = field(default_factory=list)
    count = 1

    @property
    def length(self) -> int:
        return len(self.tokens)

    @property
    def weight(self) -> int:
        return max(1, sum(self.taught))


def readable(text: str, pretrained: bool) -> str:
    """Offsets stay as they are. A new encoder has no use for one digit over another."""
    text = re.sub("[\ud800-\udfff]", "?", text)
    return text if pretrained else re.sub(r"\d", "0", text)


def make_items(
    sources: Sequence[Segmented], tasks: Sequence[str], encoder: Encoder, lexicon: Lexicon
) -> list[TaggingItem]:
    pretrained = bool(encoder.settings.pretrained)
    encoded = encoder.subwords.encode([readable(one.text, pretrained) for one in sources])
    items = []
    for source, task, tokens in zip(sources, tasks, encoded, strict=True):
        ends = [end for _, end in tokens.offsets[1:-1]]
        pieces = [1 + bisect_right(ends, start) for start in source.starts]
        names, shapes = list(map(lexicon.number, source.units)), list(map(shape, source.units))
        items.append(TaggingItem(task, tokens, pieces, names, shapes))
    return items


def collate(items: Sequence[TaggingItem], random: Random | None = None) -> dict[str, Tensor]:
    columns = ["pieces", "names", "shapes", *(["labels", "taught"] if items[0].labels else [])]
    batch = {column: _padded([getattr(item, column) for item in items]) for column in columns}
    if random:
        hidden = (torch.rand(batch["names"].shape) < _HIDDEN_UNITS) & (batch["names"] > 0)
        batch["names"] = batch["names"].masked_fill(hidden, RARE)
    tokens = pad([item.tokens for item in items])
    tasks = torch.tensor([TASKS.index(item.slice) for item in items])
    return batch | {"ids": tokens["ids"], "mask": tokens["mask"], "tasks": tasks}


def _padded(rows: Sequence[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [0] * (longest - len(row)) for row in rows], dtype=torch.long)
