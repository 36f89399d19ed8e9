"""Transformer-XH (Zhao et al., 2020): an encoder whose last layers also attend between nodes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import cast

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from sitrep.data.documents import LABELS
from sitrep.text.bert import Layer, attend
from sitrep.text.encoder import Encoder
from sitrep.verifier.nodes import HINTS
from sitrep.verifier.settings import GraphSettings

_WEIGHTS = "xh.safetensors"
_HINT_GAIN = 8  # at a fine-tuning rate, new weights would otherwise stay too small to matter


class HopAttention(nn.Module):
    """Each node's first token attends to those of its neighbours. It starts as the identity."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.combine = nn.Linear(2 * width, width)
        with torch.no_grad():
            self.combine.weight.copy_(torch.eye(width, 2 * width))
            self.combine.bias.zero_()

    def forward(self, first: Tensor, edges: Tensor) -> Tensor:
        """`first` is (nodes, width), and `edges` (nodes, nodes)."""
        projected = self.query_key_value(first).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(1, 2, 0, 3)  # each (heads, nodes, size)
        alone = ~edges.any(1, keepdim=True)
        heard = attend(query, key, value, edges | alone).transpose(0, 1).flatten(1)
        return self.combine(torch.cat([first, heard.masked_fill(alone, 0)], -1))


@dataclass(frozen=True)
class Output:
    states: Tensor  # (nodes, width)
    relevance: Tensor  # (nodes,), logits
    node_labels: Tensor  # (nodes, labels): log p(y|x)
    labels: Tensor  # (graphs, labels): log of the sum over nodes of p(s|x) p(y|x)


class TransformerXH(nn.Module):
    def __init__(self, encoder: Encoder, settings: GraphSettings) -> None:
        super().__init__()
        self.encoder, self._hinted = encoder, settings.hints
        layers, width = len(encoder.layers), encoder.width
        self._first_hop = max(0, layers - settings.hops)
        # Hints enter above the frozen layers, so that no gradient has to pass through those.
        frozen = encoder.settings.frozen_layers if encoder.settings.pretrained else 0
        self._first_hinted = min(frozen, layers - 1)
        self.hints = nn.Embedding(HINTS, width).requires_grad_(settings.hints)
        nn.init.normal_(self.hints.weight, std=0.005 if encoder.settings.pretrained else 0.06)
        self.hops = nn.ModuleList(
            HopAttention(width, encoder.shape.heads) for _ in range(self._first_hop, layers)
        )
        self.relevance_head = nn.Linear(width, 1)
        self.label_head = nn.Linear(width, len(LABELS))

    def forward(
        self, ids: Tensor, mask: Tensor, types: Tensor, hints: Tensor, graph: Tensor
    ) -> Output:
        edges = (graph[:, None] == graph).fill_diagonal_(False)
        states, layers = self.encoder.embed(ids, types), self.encoder.layers
        for number, layer in enumerate(layers):
            if self._hinted and number == self._first_hinted:
                states = states + _HINT_GAIN * hints @ self.hints.weight
            last = layer is layers[-1]
            states = _first_only(cast(Layer, layer), states, mask) if last else layer(states, mask)
            if number >= self._first_hop:
                first = self.hops[number - self._first_hop](states[:, 0], edges)
                states = torch.cat([first[:, None].to(states.dtype), states[:, 1:]], 1)
        first = states[:, 0]
        relevance = self.relevance_head(first).squeeze(-1).float()
        node_labels = self.label_head(first).float().log_softmax(-1)
        member = graph.unique()[:, None] == graph  # (graphs, nodes)
        weights = torch.where(member, relevance, -1e9).log_softmax(-1)
        labels = (weights[..., None] + node_labels).logsumexp(1)
        return Output(first.float(), relevance, node_labels, labels)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        own = {n: w.cpu() for n, w in self.state_dict().items() if not n.startswith("encoder.")}
        save_file(own, folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path, settings: GraphSettings) -> TransformerXH:
        network = cls(Encoder.load(folder), settings)
        network.load_state_dict(network.state_dict() | load_file(folder / _WEIGHTS))
        return network.eval()


def _first_only(layer: Layer, states: Tensor, mask: Tensor) -> Tensor:
    """`layer(states, mask)[:, :1]` at a quarter of the cost: nothing reads the rest."""
    projected = layer.query_key_value(states).unflatten(-1, (3, layer.heads, -1))
    query, key, value = projected.permute(2, 0, 3, 1, 4)
    attended = (
        attend(query[:, :, :1], key, value, mask[:, None, None, :]).transpose(1, 2).flatten(2)
    )
    first = layer.mix_norm(states[:, :1] + layer.dropout(layer.mix(attended)))
    return layer.norm(first + layer.dropout(layer.contract(functional.gelu(layer.expand(first)))))


class JointLoss(nn.Module):
    """The label's cross-entropy under the mixture, plus the nodes' mean binary cross-entropy."""

    def __init__(self, network: TransformerXH) -> None:
        super().__init__()
        self.network = network

    def forward(self, label: Tensor, gold: Tensor, node_weight: Tensor, **nodes: Tensor) -> Tensor:
        output = self.network(**nodes)
        evidence = functional.binary_cross_entropy_with_logits(
            output.relevance, gold, node_weight, reduction="sum"
        )
        return functional.nll_loss(output.labels, label, reduction="sum") + evidence
