"""The small BERT that is trained from scratch. It loads without the seconds that importing
transformers takes, and also holds the pretrained encoders of format 1's models."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

# Given a layer's number and the states, it returns the states to go on with.
Hook = Callable[[int, Tensor], Tensor]


@dataclass(frozen=True)
class Shape:
    pieces: int
    width: int
    layers: int
    heads: int
    inner: int
    positions: int = 512
    types: int = 2
    epsilon: float = 1e-12


class Embeddings(nn.Module):
    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        # Left empty: filling a table of 250,000 rows takes seconds, and most are loaded over.
        self.words, self.positions, self.types = (
            nn.Embedding.from_pretrained(torch.empty(rows, shape.width), freeze=False)
            for rows in (shape.pieces, shape.positions, shape.types)
        )
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor, types: Tensor | None = None) -> Tensor:
        """(batch, tokens) to (batch, tokens, width). A model with one type ignores `types`."""
        types = torch.zeros_like(ids) if types is None else types
        summed = self.words(ids) + self.types(types.clamp(max=self.types.num_embeddings - 1))
        return self.dropout(self.norm(summed + self.positions.weight[: ids.size(1)]))


class Layer(nn.Module):
    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.expand = nn.Linear(shape.width, shape.inner)
        self.contract = nn.Linear(shape.inner, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor, wanted: int | None = None) -> Tensor:
        """`states` is (batch, tokens, width); `mask` is (batch, tokens), and False at padding.

        Only the first `wanted` tokens come back. One costs a quarter of what all do.
        """
        projected = self.query_key_value(states).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)  # each (batch, heads, tokens, size)
        query, states = query[:, :, :wanted], states[:, :wanted]
        attended = attend(query, key, value, mask[:, None, None, :]).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.dropout(self.mix(attended)))
        return self.norm(states + self.dropout(self.contract(functional.gelu(self.expand(states)))))


class Bert(nn.Module):
    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        self.shape = shape
        self.width, self.heads, self.max_tokens = shape.width, shape.heads, shape.positions
        self.embed = Embeddings(shape, dropout)
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(shape.layers))

    @property
    def words(self) -> nn.Module:
        return self.embed.words

    def forward(
        self,
        ids: Tensor,
        mask: Tensor,
        types: Tensor | None,
        before: Hook | None,
        after: Hook | None,
        wanted: int | None,
    ) -> Tensor:
        states = self.embed(ids, types)
        for number, layer in enumerate(self.layers):
            states = before(number, states) if before else states
            states = layer(states, mask, wanted if layer is self.layers[-1] else None)
            states = after(number, states) if after else states
        return states

    @torch.no_grad()
    def initialize(self) -> None:
        for part in self.modules():
            if isinstance(part, nn.Embedding):
                part.weight.normal_(std=0.02)
        self.embed.types.weight.mul_(0.3)
        # Positions start as waves, so that a short training can already attend to neighbours.
        speeds = 1000 ** -torch.linspace(0, 1, self.width // 2)
        angles = torch.arange(self.max_tokens)[:, None] * speeds
        self.embed.positions.weight.copy_(0.015 * torch.cat([angles.sin(), angles.cos()], 1))


def attend(query: Tensor, key: Tensor, value: Tensor, allowed: Tensor) -> Tensor:
    """Scaled dot-product attention. On a CPU the fused kernel trains slower than plain products."""
    if query.device.type != "cpu":
        return functional.scaled_dot_product_attention(query, key, value, allowed)
    scores = (query * query.size(-1) ** -0.5) @ key.mT
    return (scores + torch.where(allowed, 0.0, -1e4).to(scores.dtype)).softmax(-1) @ value
