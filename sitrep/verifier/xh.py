"""Transformer-XH (Zhao et al., 2020): an encoder whose last layers also attend between nodes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from sitrep.data.documents import LABELS
from sitrep.text.bert import attend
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

    @classmethod
    def of(cls, states: Tensor, relevance: Tensor, logits: Tensor, graph: Tensor) -> Output:
        relevance, node_labels = relevance.squeeze(-1).float(), logits.float().log_softmax(-1)
        member = graph.unique()[:, None] == graph  # (graphs, nodes)
        weights = torch.where(member, relevance, -1e9).log_softmax(-1)
        labels = (weights[..., None] + node_labels).logsumexp(1)
        return cls(states.float(), relevance, node_labels, labels)


class TransformerXH(nn.Module):
    def __init__(self, encoder: Encoder, settings: GraphSettings) -> None:
        super().__init__()
        self.encoder, self._hinted = encoder, settings.hints
        layers, width = encoder.depth, encoder.width
        self._first_hop = max(0, layers - settings.hops)
        # Hints enter above the frozen layers, so that no gradient has to pass through those.
        frozen = encoder.settings.frozen_layers if encoder.settings.pretrained else 0
        self._first_hinted = min(frozen, layers - 1)
        self.hints = nn.Embedding(HINTS, width).requires_grad_(settings.hints)
        nn.init.normal_(self.hints.weight, std=0.005 if encoder.settings.pretrained else 0.06)
        self.hops = nn.ModuleList(
            HopAttention(width, encoder.heads) for _ in range(self._first_hop, layers)
        )
        self.relevance_head = nn.Linear(width, 1)
        self.label_head = nn.Linear(width, len(LABELS))

    def forward(
        self, ids: Tensor, mask: Tensor, types: Tensor, hints: Tensor, graph: Tensor
    ) -> Output:
        edges = (graph[:, None] == graph).fill_diagonal_(False)

        def with_hints(number: int, states: Tensor) -> Tensor:
            if not self._hinted or number != self._first_hinted:
                return states
            return states + _HINT_GAIN * hints @ self.hints.weight

        def with_hop(number: int, states: Tensor) -> Tensor:
            if number < self._first_hop:
                return states
            first = self.hops[number - self._first_hop](states[:, 0], edges)
            return torch.cat([first[:, None].to(states.dtype), states[:, 1:]], 1)

        first = self.encoder(ids, mask, types, with_hints, with_hop, wanted=1)[:, 0]
        return Output.of(first, self.relevance_head(first), self.label_head(first), graph)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        own = {n: w.cpu() for n, w in self.state_dict().items() if not n.startswith("encoder.")}
        save_file(own, folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path, settings: GraphSettings) -> TransformerXH:
        network = cls(Encoder.load(folder), settings)
        network.load_state_dict(network.state_dict() | load_file(folder / _WEIGHTS))
        return network.eval()


class JointLoss(nn.Module):
    """The label's cross-entropy under the mixture, plus the nodes' mean binary cross-entropy."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, label: Tensor, gold: Tensor, node_weight: Tensor, **nodes: Tensor) -> Tensor:
        output = self.network(**nodes)
        evidence = functional.binary_cross_entropy_with_logits(
            output.relevance, gold, node_weight, reduction="sum"
        )
        return functional.nll_loss(output.labels, label, reduction="sum") + evidence
