"""The three ways to judge a claim on its evidence: XH, DQN, and XH on what the DQN chose."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from sitrep.text.entailment import Entailment
from sitrep.training.device import best_device, uses_bf16
from sitrep.verifier.dqn import SCORES, Encodings, QNetwork, kept
from sitrep.verifier.evidence import best
from sitrep.verifier.nodes import Node, NodeReader
from sitrep.verifier.opinion import Case, Opinion
from sitrep.verifier.settings import MethodName, VerifierSettings
from sitrep.verifier.stacked import PairReader, StackedXH
from sitrep.verifier.xh import Output, TransformerXH

_NETWORK, _SELECTOR = "xh", "dqn.safetensors"
_BATCH_TOKENS = 2048


class Judge:
    def __init__(self, network: TransformerXH | StackedXH, settings: VerifierSettings) -> None:
        self.network, self.settings = network, settings
        self.selector: QNetwork | None = None
        self.reader: NodeReader
        if isinstance(network, StackedXH):
            self.reader = PairReader(network.encoder)
        else:
            longest = min(settings.graph.max_tokens, network.encoder.max_tokens)
            self.reader = NodeReader(network.encoder.subwords, longest)

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _NETWORK).is_dir()

    @classmethod
    def load(
        cls, folder: Path, settings: VerifierSettings, entailment: Entailment | None = None
    ) -> Judge:
        device = best_device()
        network: TransformerXH | StackedXH
        if entailment and settings.is_stacked:
            network = StackedXH.load(folder / _NETWORK, entailment, settings.graph)
        else:
            network = TransformerXH.load(folder / _NETWORK, settings.graph)
        judge = cls(network.to(device), settings)
        if (folder / _SELECTOR).exists():
            selector = QNetwork(judge.network.encoder.width + SCORES, settings.selector.width)
            selector.load_state_dict(load_file(folder / _SELECTOR))
            judge.selector = selector.to(device).eval()
        return judge

    def save(self, folder: Path) -> None:
        self.network.save(folder / _NETWORK)
        if self.selector:
            weights = {name: weight.cpu() for name, weight in self.selector.state_dict().items()}
            save_file(weights, folder / _SELECTOR)

    def __call__(
        self, cases: Sequence[Case], method: MethodName, margin: float | None
    ) -> list[Opinion]:
        """Every case has at least one piece."""
        if method == "xh" or not cases:
            return self.xh([(claim, best(p, self.settings.evidence.nodes)) for claim, p in cases])
        selected = self.dqn(cases, self.encode(cases), margin)
        return selected if method == "dqn" else self.xh_dqn(cases, selected)

    def xh(self, cases: Sequence[Case]) -> list[Opinion]:
        """The evidence is the likeliest node, and any other that is more likely gold than not."""
        graphs = [[self.reader.node(claim, piece) for piece in pieces] for claim, pieces in cases]
        opinions = {}
        for numbers, output in self._run(graphs):
            relevances = output.relevance.split([len(graphs[number]) for number in numbers])
            for number, scores, relevance in zip(numbers, output.labels, relevances, strict=True):
                order = relevance.argsort(descending=True)[: max(1, int((relevance > 0).sum()))]
                evidence = [cases[number][1][at] for at in order.tolist()]
                cut = any(graphs[number][at].cut for at in order.tolist())
                opinions[number] = Opinion(scores.tolist(), evidence, cut)
        return [opinions[number] for number in range(len(cases))]

    def dqn(
        self, cases: Sequence[Case], encoded: Sequence[Tensor], margin: float | None
    ) -> list[Opinion]:
        """Not enough information scores 0, which calibration moves to the best margin."""
        assert self.selector
        steps, everyone = self.settings.selector.most_evidence, torch.arange(len(cases))
        actions, values = self.selector.play(Encodings.of(encoded), everyone, steps)
        opinions = []
        for (claim, pieces), both, worth in zip(cases, actions.tolist(), values, strict=True):
            scores = worth.amax(1)
            assumed = int(scores.argmax())
            chosen = [pieces[at] for at in kept(both[assumed], worth[assumed].tolist(), margin)]
            cut = any(self.reader.node(claim, piece).cut for piece in chosen)
            opinions.append(Opinion([*scores.tolist(), 0.0], chosen, cut))
        return opinions

    def xh_dqn(self, cases: Sequence[Case], selected: Sequence[Opinion]) -> list[Opinion]:
        read = self.xh([(c[0], one.evidence) for c, one in zip(cases, selected, strict=True)])
        return [replace(one, scores=new.scores) for one, new in zip(selected, read, strict=True)]

    def encode(self, cases: Sequence[Case]) -> list[Tensor]:
        """For each case, (1 + pieces, features): the claim alone, then with each piece."""
        pairs = [(claim, piece) for claim, pieces in cases for piece in (None, *pieces)]
        encoded = torch.zeros(len(pairs), self.network.encoder.width + SCORES)
        for numbers, output in self._run([[self.reader.node(*pair)] for pair in pairs]):
            scores = output.relevance.sigmoid()[:, None], output.node_labels.exp()
            encoded[numbers, :-1] = torch.cat([output.states, *scores], 1).cpu()
        encoded[:, -1] = torch.tensor([piece.similarity if piece else 0 for _, piece in pairs])
        encoded[:, -SCORES:] *= self.settings.graph.hints
        return list(encoded.split([1 + len(pieces) for _, pieces in cases]))

    @torch.no_grad()
    def _run(self, graphs: Sequence[Sequence[Node]]) -> Iterator[tuple[list[int], Output]]:
        device = self.network.label_head.weight.device
        bf16 = uses_bf16(self.settings.graph.precision, device)
        for numbers in _batches(graphs):
            batch = self.reader.batch([graphs[number] for number in numbers])
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                output = self.network(**{name: part.to(device) for name, part in batch.items()})
            yield numbers, output


def _batches(graphs: Sequence[Sequence[Node]]) -> Iterator[list[int]]:
    lengths = [max(len(node.ids) for node in graph) for graph in graphs]
    batch: list[int] = []
    nodes = 0
    for number in sorted(range(len(graphs)), key=lengths.__getitem__):
        batch.append(number)
        nodes += len(graphs[number])
        if nodes * lengths[number] >= _BATCH_TOKENS:
            yield batch
            batch, nodes = [], 0
    if batch:
        yield batch
