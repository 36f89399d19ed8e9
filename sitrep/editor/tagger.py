"""A trained network, ready to tag."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file

from sitrep.artifacts.downloads import RERANKER
from sitrep.data.edit_requests import SPLITTING, TASKS
from sitrep.editor.card import ENCODER, WEIGHTS, Card
from sitrep.editor.decoding import decode
from sitrep.editor.items import collate, make_items, readable
from sitrep.editor.network import NEVER, Network
from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import Tag
from sitrep.text.encoder import Encoder
from sitrep.text.int8 import to_int8
from sitrep.training.device import best_device, uses_bf16, uses_int8

_BATCH = 64


@dataclass(frozen=True)
class Proposal:
    """For each unit: its tag, and the chance that the unit is not simply kept."""

    tags: list[Tag]
    confidence: list[float]


class Tagger:
    def __init__(self, folder: Path, card: Card) -> None:
        self._card = card
        self._device = best_device()
        self._network = Network(Encoder.load(folder / ENCODER), card)
        self._network.decoder.load_state_dict(load_file(folder / WEIGHTS))
        self._network.to(self._device).eval()
        precision = card.settings.schedule.precision
        self._bf16 = uses_bf16(precision, self._device)
        if card.settings.encoder.pretrained == RERANKER and uses_int8(precision, self._device):
            to_int8(self._network.encoder)

    def fits(self, texts: Sequence[str]) -> list[bool]:
        encoder = self._network.encoder
        most = min(self._card.settings.max_tokens, encoder.max_tokens)
        shown = [readable(text, bool(encoder.settings.pretrained)) for text in texts]
        return [len(tokens) <= most for tokens in encoder.subwords.encode(shown)]

    @torch.inference_mode()
    def tag(self, sources: Sequence[Segmented], task: str) -> list[Proposal]:
        network, known = self._network, self._card.tags
        items = make_items(sources, [task] * len(sources), network.encoder, self._card.lexicon)
        splits = torch.tensor([task == SPLITTING and tag.phrase.ends_sentence for tag in known])
        splits = splits.to(self._device) & (network.decoder.prior[TASKS.index(task)] > NEVER)
        deletes = torch.tensor([not tag.keeps for tag in known], device=self._device)
        order = sorted(range(len(items)), key=lambda index: items[index].length)
        found = {}
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16):
            for start in range(0, len(order), _BATCH):
                chosen = order[start : start + _BATCH]
                batch = collate([items[index] for index in chosen])
                batch = {name: part.to(self._device) for name, part in batch.items()}
                states, real = network.read(**batch), batch["shapes"] > 0
                choice = decode(network.decoder, states, batch["tasks"], real, splits, deletes)
                rows = zip(chosen, choice.tags.tolist(), choice.confidence.tolist(), strict=True)
                for index, tags, confidence in rows:
                    size = len(sources[index])
                    found[index] = Proposal([known[t] for t in tags[:size]], confidence[:size])
        return [found[index] for index in range(len(items))]
