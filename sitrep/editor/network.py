"""The tagger: an encoder, and a feed-forward or autoregressive decoder over its states."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sitrep.data.edit_requests import TASKS
from sitrep.editor.card import Card
from sitrep.editor.lexicon import SHAPES
from sitrep.text.bert import attend
from sitrep.text.encoder import Encoder

NEVER = -1e4  # the score of a tag that a task has never used
_WINDOW, _UNIT_WIDTH, _HEAD_WIDTH = 5, 32, 32

Cache = list[Tensor]


class History(nn.Module):
    """The paper's one Transformer layer. It attends to the units so far, each with the tag before.

    As in the paper, it is given the encoder's state at its own place, and has no cross-attention.
    """

    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.previous = nn.Embedding(tags, width)
        nn.init.normal_(self.previous.weight, std=0.3)
        self.query_key_value = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, states: Tensor, previous: Tensor, cache: Cache | None = None) -> Tensor:
        """All places at once, or with a `cache` the next one."""
        states = states + self.previous(previous)
        projected = self.query_key_value(states).unflatten(-1, (3, -1, _HEAD_WIDTH))
        query, key, value = projected.permute(2, 0, 3, 1, 4)  # each (batch, heads, units, size)
        if cache:
            key, value = torch.cat([cache[0], key], 2), torch.cat([cache[1], value], 2)
        if cache is not None:
            cache[:] = key, value
        places = torch.arange(key.size(2), device=key.device)
        earlier = places <= places[-query.size(2) :, None]
        states = states + self.mix(attend(query, key, value, earlier).transpose(1, 2).flatten(2))
        return states + self.feed(states)


class Decoder(nn.Module):
    """Morphemes of one syllable share a word piece, so each unit also brings its own name."""

    def __init__(self, card: Card, encoder_width: int) -> None:
        super().__init__()
        width = min(2 * encoder_width, 256)
        self.project = nn.Linear(encoder_width, width)
        self.names = nn.Embedding(len(card.lexicon), _UNIT_WIDTH, padding_idx=0)
        self.shapes = nn.Embedding(SHAPES, _UNIT_WIDTH, padding_idx=0)
        self.window = nn.Linear(_WINDOW * _UNIT_WIDTH, width)
        self.tasks = nn.Embedding(len(TASKS), width)
        autoregressive = card.settings.decoder == "autoregressive"
        self.history = History(width, len(card.tags)) if autoregressive else None
        self.head = nn.Linear(width, len(card.tags))
        self.prior: Tensor = nn.Buffer(torch.zeros(len(TASKS), len(card.tags)))  # log shares
        with torch.no_grad():
            for table in (self.names, self.shapes, self.tasks):
                table.weight.mul_(0.3)

    def read(self, states: Tensor, names: Tensor, shapes: Tensor, tasks: Tensor) -> Tensor:
        own = functional.pad(self.names(names) + self.shapes(shapes), (0, 0, *[_WINDOW // 2] * 2))
        around = own.unfold(1, _WINDOW, 1).flatten(2)  # (batch, units, window * unit width)
        return self.project(states) + self.window(around) + self.tasks(tasks)[:, None]

    def scores(self, states: Tensor, tasks: Tensor) -> Tensor:
        """(batch, units, tags)"""
        return self.head(functional.gelu(states)).float() + self.prior[tasks][:, None]


class Network(nn.Module):
    def __init__(self, encoder: Encoder, card: Card) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, Decoder(card, encoder.width)

    def read(
        self,
        ids: Tensor,
        mask: Tensor,
        pieces: Tensor,
        names: Tensor,
        shapes: Tensor,
        tasks: Tensor,
    ) -> Tensor:
        """A state for each unit: (batch, units, width)."""
        states = self.encoder(ids, mask)
        states = states.gather(1, pieces[..., None].expand(-1, -1, states.size(-1)))
        return self.decoder.read(states, names, shapes, tasks)

    def forward(self, labels: Tensor, taught: Tensor, **inputs: Tensor) -> Tensor:
        """The summed loss."""
        states = self.read(**inputs)
        if self.decoder.history:
            states = self.decoder.history(states, functional.pad(labels[:, :-1], (1, 0)))
        scores = self.decoder.scores(states, inputs["tasks"])
        wanted = labels.masked_fill(taught == 0, -100)
        return functional.cross_entropy(scores.flatten(0, 1), wanted.flatten(), reduction="sum")
