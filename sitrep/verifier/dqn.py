"""The DQN evidence selector (Wan et al., 2021): its Q network, and how it chooses.

A state is a claim, the evidence chosen so far and an assumed label. An action adds one piece.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

ASSUMED = 2  # supported and refuted, the first two labels
SCORES = 5  # after an encoding come its relevance, three label probabilities, and TF-IDF cosine
NONE = -1


@dataclass(frozen=True)
class Encodings:
    """Claims and their pieces as the frozen encoder saw them, once."""

    claims: Tensor  # (claims, features)
    pieces: Tensor  # (claims, pieces, features)
    present: Tensor  # (claims, pieces)

    @classmethod
    def of(cls, encoded: Sequence[Tensor]) -> Encodings:
        """Each is (1 + pieces, features), with the claim first."""
        padded = pad_sequence(list(encoded), batch_first=True)
        sizes = torch.tensor([len(one) - 1 for one in encoded])
        return cls(padded[:, 0], padded[:, 1:], torch.arange(padded.size(1) - 1) < sizes[:, None])

    def take(self, rows: Tensor, device: torch.device) -> Encodings:
        return Encodings(*(getattr(self, f.name)[rows.cpu()].to(device) for f in fields(self)))

    def open_after(self, chosen: Tensor) -> Tensor:
        """(claims, pieces): the actions that are left."""
        numbers = torch.arange(self.present.size(1), device=chosen.device)
        return self.present & (chosen[:, :, None] != numbers).all(1)


class QNetwork(nn.Module):
    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.claim = nn.Linear(features, width)
        self.encoding = nn.Linear(features - SCORES, width)
        self.scores = nn.Linear(SCORES, width)
        self.is_action = nn.Parameter(torch.randn(width) / 2)
        self.context = nn.TransformerEncoderLayer(width, 2, 2 * width, 0.0, batch_first=True)
        self.attention = nn.MultiheadAttention(width, 2, batch_first=True)
        self.head = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, ASSUMED))

    def forward(self, batch: Encodings, chosen: Tensor, actions: Tensor) -> Tensor:
        """Q, (claims, actions, labels), of `actions` after the pieces `chosen`."""
        pieces = self.encoding(batch.pieces[..., :-SCORES]) + self.scores(
            batch.pieces[..., -SCORES:]
        )
        rows, count = torch.arange(len(chosen), device=chosen.device)[:, None], actions.size(1)
        earlier = pieces[rows, chosen].repeat_interleave(count, 0)
        added = (pieces[rows, actions] + self.is_action).flatten(0, 1)[:, None]
        absent = nn.functional.pad(chosen == NONE, (1, 0)).repeat_interleave(count, 0)
        sets = self.context(torch.cat([added, earlier], 1), src_key_padding_mask=absent)
        claim = self.claim(batch.claims).repeat_interleave(count, 0)
        attended, _ = self.attention(claim[:, None], sets, sets, absent)
        return self.head(torch.cat([attended[:, 0], sets[:, 0], claim], -1)).unflatten(
            0, (-1, count)
        )

    def values(self, batch: Encodings, chosen: Tensor, assumed: Tensor) -> Tensor:
        """(claims, pieces): Q of every action, and minus infinity for one that is not left."""
        every = torch.arange(batch.present.size(1), device=chosen.device).expand(len(chosen), -1)
        values = self(batch, chosen, every)[torch.arange(len(chosen)), :, assumed]
        return values.masked_fill(~batch.open_after(chosen), -torch.inf)

    @torch.no_grad()
    def play(
        self, encodings: Encodings, rows: Tensor, steps: int, epsilon: float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """An episode for each claim and assumed label: actions and Q, (claims, labels, steps)."""
        device = self.is_action.device
        batch = encodings.take(rows.repeat_interleave(ASSUMED), device)
        assumed = torch.arange(ASSUMED, device=device).repeat(len(rows))
        chosen, worth = assumed.new_zeros(len(assumed), 0), []
        for _ in range(steps):
            values = self.values(batch, chosen, assumed)
            action = values.argmax(1)
            if epsilon:
                any_left = (torch.rand_like(values) + values.isfinite()).argmax(1)
                action = torch.where(torch.rand_like(values[:, 0]) < epsilon, any_left, action)
            worth.append(values.gather(1, action[:, None]))
            chosen = torch.cat([chosen, action[:, None].masked_fill(worth[-1].isinf(), NONE)], 1)
        shape = len(rows), ASSUMED, steps
        return chosen.view(shape), torch.cat(worth, 1).view(shape)


def kept(actions: Sequence[int], values: Sequence[float], margin: float | None) -> list[int]:
    """The episode up to its highest Q, and on while Q is above `margin`.

    Q counts the rewards still to come, so it is highest at the first of two gold sentences.
    """
    end = 1 + max(range(len(values)), key=values.__getitem__)
    while margin is not None and end < len(values) and values[end] > margin:
        end += 1
    return list(actions[:end])
