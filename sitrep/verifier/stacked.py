"""Transformer-XH on top of the entailment model, which stays as it is and reads each node once."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from sitrep.data.documents import LABELS
from sitrep.text.entailment import Entailment
from sitrep.text.subwords import Tokens
from sitrep.verifier.evidence import Piece
from sitrep.verifier.nodes import HINTS, Node, NodeReader
from sitrep.verifier.premises import SHARPNESS, hypothesis, premise_text
from sitrep.verifier.settings import GraphSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.xh import HopAttention, Output

_WEIGHTS = "stacked.safetensors"
_WIDTH, _HEADS = 128, 4
_USUAL_COSINE, _LEAST_COSINE = 0.4, 0.01


class PairReader(NodeReader):
    """A node as the entailment model learned to read one: the evidence, then the claim."""

    def __init__(self, model: Entailment) -> None:
        super().__init__(model.subwords, model.max_tokens)
        self._model = model

    @property
    def longest_claim(self) -> int:
        """Of a pair that is too long the longer side is cut, and that must not be the claim."""
        return self._model.max_tokens // 2 - 4

    def node(self, statement: Statement, piece: Piece | None) -> Node:
        (pair,) = self._model.tokens(
            [(premise_text([piece] if piece else []), hypothesis(statement))]
        )
        hints = np.zeros((len(pair), HINTS), np.float32)
        hints[0, -1] = piece.similarity if piece else 0
        return Node(pair.ids, pair.types.count(0), hints, pair.cut)


class StackedXH(nn.Module):
    """It starts as the entailment model's own verdicts, mixed by nearness, and learns changes."""

    def __init__(self, encoder: Entailment, settings: GraphSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.norm = nn.LayerNorm(encoder.width)
        self.narrow = nn.Linear(encoder.width + len(LABELS) + 1, _WIDTH)
        self.hops = nn.ModuleList(HopAttention(_WIDTH, _HEADS) for _ in range(settings.hops))
        self.relevance_head, self.label_head = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, len(LABELS))
        for weight in (*self.relevance_head.parameters(), *self.label_head.parameters()):
            nn.init.zeros_(weight)

    def forward(
        self, ids: Tensor, mask: Tensor, types: Tensor, hints: Tensor, graph: Tensor
    ) -> Output:
        rows = zip(ids.tolist(), types.tolist(), mask.sum(1).tolist(), strict=True)
        read = self.encoder.read([Tokens(own[:n], kinds[:n], []) for own, kinds, n in rows])
        states, odds = read.to(ids.device).split([self.encoder.width, len(LABELS)], 1)
        states, cosine = self.norm(states), hints[:, 0, -1:]
        first = self.narrow(torch.cat([states, odds.exp(), cosine], 1)).tanh()
        edges = (graph[:, None] == graph).fill_diagonal_(False)
        for hop in self.hops:
            first = hop(first, edges)
        nearness = SHARPNESS * (cosine.clamp(min=_LEAST_COSINE) / _USUAL_COSINE).log()
        relevance, logits = self.relevance_head(first) + nearness, self.label_head(first) + odds
        return Output.of(states, relevance, logits, graph)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: w.cpu() for name, w in self.state_dict().items()}, folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path, encoder: Entailment, settings: GraphSettings) -> StackedXH:
        network = cls(encoder, settings)
        network.load_state_dict(load_file(folder / _WEIGHTS))
        return network.eval()
