"""Chooses each unit's tag, and says how sure the model is that the unit changes.

A sentence can often be split in several places. None is then likely by itself, and taking each
unit's best tag would split nowhere. So a split is chosen for the whole sentence, first.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from sitrep.editor.network import Cache, Decoder

KEEP_ID, DELETE_ID = 0, 1


class Choice(NamedTuple):
    """Both are (batch, units)."""

    tags: Tensor
    confidence: Tensor


def decode(
    decoder: Decoder, states: Tensor, tasks: Tensor, real: Tensor, splits: Tensor, deletes: Tensor
) -> Choice:
    """`real` is False at padding. `splits` and `deletes` mark the task's tags that do so."""
    if decoder.history:
        return _autoregressive(decoder, states, tasks, real, splits)
    shares = decoder.scores(states, tasks).softmax(-1)
    if not splits.any():
        return Choice(shares.argmax(-1), 1 - shares[..., KEEP_ID])
    splitting = (shares * splits).sum(-1) * real
    best, at = splitting.max(1, keepdim=True)
    expected = splitting.sum(1, keepdim=True)
    places = torch.arange(states.size(1), device=states.device)
    chosen = (places == at) | ((splitting > 0.5) & (expected > 1.5))
    tags = (shares * (splits == chosen[..., None])).argmax(-1)
    # What the split replaces is about as likely to go as the split is to be there.
    goes = (shares[..., DELETE_ID] > best / 2) | (places <= at)
    replaced = goes.cummin(1).values & (places > at) & ~chosen & deletes[tags.gather(1, at)]
    tags = tags.masked_fill(replaced, DELETE_ID)
    sure = expected.clamp(max=1)
    return Choice(tags, torch.where(chosen | replaced, sure, 1 - shares[..., KEEP_ID]))


def _autoregressive(
    decoder: Decoder, states: Tensor, tasks: Tensor, real: Tensor, splits: Tensor
) -> Choice:
    never = torch.full_like(tasks, states.size(1))
    choice, hazard = _greedy(decoder, states, tasks, splits, never)
    if not splits.any():
        return choice
    # Decoded with no split, each place gives the chance that the first split is there.
    unsplit = (1 - hazard * real).cumprod(1)
    first = torch.cat([torch.ones_like(unsplit[:, :1]), unsplit[:, :-1]], 1) - unsplit
    at = first.argmax(1)
    choice, _ = _greedy(decoder, states, tasks, splits, at)
    return Choice(choice.tags, choice.confidence.scatter(1, at[:, None], 1 - unsplit[:, -1:]))


def _greedy(
    decoder: Decoder, states: Tensor, tasks: Tensor, splits: Tensor, split_at: Tensor
) -> tuple[Choice, Tensor]:
    """Left to right, with the first split at `split_at`. Also gives each place's chance of one."""
    assert decoder.history
    cache: Cache = []
    tag = torch.full_like(tasks, KEEP_ID)
    steps = []
    for place in range(states.size(1)):
        state = decoder.history(states[:, place : place + 1], tag[:, None], cache)
        shares = decoder.scores(state, tasks)[:, 0].softmax(-1)
        allowed = (splits == (split_at == place)[:, None]) | (split_at < place)[:, None]
        tag = (shares * allowed).argmax(-1)
        steps.append((tag, 1 - shares[:, KEEP_ID], (shares * splits).sum(-1)))
    tags, confidence, hazard = (torch.stack(column, 1) for column in zip(*steps, strict=True))
    return Choice(tags, confidence), hazard
