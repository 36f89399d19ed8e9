"""DPR's loss: each question has to pick its passage out of all those in the batch."""

import torch
from torch import Tensor, nn

from sitrep.search.towers import Tower

_CPU_GROUP = 8


class DualEncoder(nn.Module):
    """`question` and `passage` may be one tower."""

    def __init__(self, question: Tower, passage: Tower, temperature: float) -> None:
        super().__init__()
        self.question, self.passage, self.temperature = question, passage, temperature

    def forward(
        self,
        question_ids: Tensor,
        question_mask: Tensor,
        passage_ids: Tensor,
        passage_mask: Tensor,
        target: Tensor,
        neutral: Tensor,
    ) -> Tensor:
        questions = self.question(question_ids, question_mask)
        passages = self._passages(passage_ids, passage_mask)
        with torch.autocast(target.device.type, enabled=False):
            logits = questions @ passages.T / self.temperature  # (questions, passages)
            return nn.functional.cross_entropy(
                logits.masked_fill(neutral, -torch.inf), target, reduction="sum"
            )

    def _passages(self, ids: Tensor, mask: Tensor) -> Tensor:
        """A CPU pays for padding, so it reads passages in small groups of like length."""
        lengths, order = mask.sum(1).sort()
        size = _CPU_GROUP if ids.is_cpu else len(ids)
        groups = zip(order.split(size), (int(own[-1]) for own in lengths.split(size)), strict=True)
        vectors = [self.passage(ids[rows, :most], mask[rows, :most]) for rows, most in groups]
        return torch.cat(vectors)[order.argsort()]
