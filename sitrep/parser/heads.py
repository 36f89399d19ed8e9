"""Scores every run as the head of every other, as a second opinion on the parsing actions.

A greedy parser decides an arc without weighing the heads that are still to come. These scores
weigh them all, and training them gives the syntax encoder a signal from every pair of words.
"""

import numpy as np
import torch
from torch import Tensor, nn

from sitrep.parser.syllables import Ints

_SIZE, _FARTHEST, _DOUBT = 96, 12, 1e-3


class HeadScorer(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.roles = nn.Linear(inputs, 2 * _SIZE)
        self.wanted = nn.Linear(_SIZE, _SIZE + 2 * _FARTHEST + 1)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """(sentences, dependents, heads). A run inside a word has itself as its head."""
        dependent, governor = nn.functional.leaky_relu(self.roles(states), 0.1).chunk(2, 2)
        wanted, distances = self.wanted(dependent).split([_SIZE, 2 * _FARTHEST + 1], 2)
        at = torch.arange(states.size(1), device=states.device)
        distance = (at - at[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        scores = (wanted @ governor.mT).float()
        scores = scores + distances.float().gather(2, distance.expand_as(scores))
        return scores.masked_fill(at >= lengths[:, None, None], -torch.inf)


class Opinion:
    """What the head scores say about Shift, LeftArc and RightArc. Arguments count units."""

    def __init__(self, scores: Tensor, lengths: Tensor) -> None:
        is_word = torch.arange(scores.size(1))[:, None] < lengths[:, None, None] - 1
        chances = (scores.softmax(2) * is_word).numpy()
        self._chances = chances
        self._head_from = chances[:, :, ::-1].cumsum(2)[:, :, ::-1]
        self._no_child_from = (1 - chances)[:, ::-1].cumprod(1)[:, ::-1]

    def __call__(self, rows: Ints, top: Ints, second: Ints, third: Ints, edge: Ints) -> np.ndarray:
        """(rows, 3) log chances. Only heads that a word can still get are weighed."""
        left, right = self._chances[rows, second, top], self._chances[rows, top, second]
        others = self._head_from[rows, second, edge + 1] + self._chances[rows, second, third]
        left = left / (left + others + _DOUBT)
        right = right / (right + self._head_from[rows, top, edge + 1] + _DOUBT)
        right = right * self._no_child_from[rows, edge + 1, top]
        return np.log(np.column_stack([(1 - left) * (1 - right), left, right]) + _DOUBT)
