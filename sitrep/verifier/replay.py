"""Prioritized experience replay (Schaul et al., 2016), in proportion to the last error."""

import torch
from torch import Tensor, nn

_ALPHA, _LEAST_ERROR = 0.6, 0.01


def remembered(tensor: Tensor) -> nn.Parameter:
    """Checkpoints hold parameters, so state that a resumed training needs is an untrained one."""
    return nn.Parameter(tensor, requires_grad=False)


class Replay(nn.Module):
    """A ring of transitions, each a row of integers."""

    def __init__(self, capacity: int, columns: int) -> None:
        super().__init__()
        self.rows = remembered(torch.zeros(capacity, columns, dtype=torch.long))
        self.priorities = remembered(torch.zeros(capacity))
        self.added = remembered(torch.tensor(0))

    def add(self, rows: Tensor) -> None:
        """A new transition is as likely to be drawn as the likeliest."""
        places = (self.added + torch.arange(len(rows), device=rows.device)) % len(self.rows)
        self.rows[places], self.priorities[places] = rows, self.priorities.max().clamp(min=1)
        self.added.add_(len(rows))

    def sample(self, count: int, beta: float) -> tuple[Tensor, Tensor]:
        """Places, and the weights that undo their uneven odds."""
        places = torch.multinomial(self.priorities, count, replacement=True)
        weights = self.priorities[places] ** -beta
        return places, weights / weights.max()

    def update(self, places: Tensor, errors: Tensor) -> None:
        self.priorities[places] = (errors.detach().abs().float() + _LEAST_ERROR) ** _ALPHA
