"""Double Q-learning for the selector, as a loss that the shared training loop can minimize."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from math import exp
from random import Random

import torch
from torch import Tensor, nn

from sitrep.training.job import Job
from sitrep.training.loop import Loop
from sitrep.verifier.dqn import ASSUMED, NONE, Encodings, QNetwork
from sitrep.verifier.replay import Replay, remembered
from sitrep.verifier.settings import SelectorSettings

_FIRST_EPSILON, _LAST_EPSILON, _FIRST_BETA = 0.9, 0.05, 0.4


@dataclass(frozen=True)
class Environment:
    encodings: Encodings
    gold: Tensor  # (claims, pieces)
    labels: Tensor  # (claims,)

    def reward(self, claims: Tensor, assumed: Tensor, actions: Tensor, last: Tensor) -> Tensor:
        """+1 for gold evidence under the right label, -1 for a full set under a wrong one."""
        right = self.labels.to(claims.device)[claims] == assumed
        is_gold = self.gold[claims.cpu(), actions.cpu()].to(claims.device)
        return (right & is_gold).float() - (~right & last).float()


class Agent(nn.Module):
    """Each call in training plays the given claims, and returns the loss on replayed transitions.

    On dev it returns how many claims get a wrong label or a wrong first piece.
    """

    def __init__(self, environment: Environment, settings: SelectorSettings) -> None:
        super().__init__()
        self._environment, self._settings = environment, settings
        self.online = QNetwork(environment.encodings.claims.size(1), settings.width)
        self.target = deepcopy(self.online).requires_grad_(False)
        # A row is a claim, an assumed label, an action, and what was chosen before it.
        self.replay = Replay(settings.memory, 3 + settings.most_evidence - 1)
        self.updates = remembered(torch.tensor(0))

    def forward(self, claims: Tensor) -> Tensor:
        if not self.training:
            return self._mistakes(claims)
        settings, updates = self._settings, int(self.updates)
        if updates % settings.target_every == 0:
            self.target.load_state_dict(self.online.state_dict())
        self.updates.add_(1)
        fading = exp(-updates / settings.exploration)
        self._remember(claims, _LAST_EPSILON + (_FIRST_EPSILON - _LAST_EPSILON) * fading)
        places, weights = self.replay.sample(settings.replayed, 1 - (1 - _FIRST_BETA) * fading)
        values, targets = self._values_and_targets(self.replay.rows[places])
        self.replay.update(places, values - targets)
        losses = nn.functional.huber_loss(values, targets, reduction="none")
        return (weights * losses).mean() * len(claims)

    def _remember(self, claims: Tensor, epsilon: float) -> None:
        steps = self._settings.most_evidence
        episodes = self.online.play(self._environment.encodings, claims, steps, epsilon)[0]
        rows = [
            [claim, assumed, action, *episode[:step], *[NONE] * (steps - 1 - step)]
            for claim, both in zip(claims.tolist(), episodes.tolist(), strict=True)
            for assumed, episode in enumerate(both)
            for step, action in enumerate(episode)
            if action != NONE
        ]
        self.replay.add(claims.new_tensor(rows))

    def _values_and_targets(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        claims, assumed, actions, before = rows[:, 0], rows[:, 1], rows[:, 2:3], rows[:, 3:]
        batch = self._environment.encodings.take(claims, rows.device)
        each = torch.arange(len(rows))
        with torch.no_grad():
            after = torch.cat([before, actions], 1)
            last = (after != NONE).all(1) | ~batch.open_after(after).any(1)
            # The online network picks the next action, and the target network values it.
            following = self.online.values(batch, after, assumed).argmax(1, keepdim=True)
            future = self.target(batch, after, following)[each, 0, assumed].masked_fill(last, 0)
            reward = self._environment.reward(claims, assumed, actions[:, 0], last)
        values = self.online(batch, before, actions)[each, 0, assumed]
        return values.float(), reward + self._settings.discount * future

    def _mistakes(self, claims: Tensor) -> Tensor:
        environment = self._environment
        actions, values = self.online.play(environment.encodings, claims, 1)
        assumed = values[..., 0].argmax(1)
        first = actions[torch.arange(len(claims)), assumed, 0]
        labels = environment.labels[claims.cpu()]
        missed = ~environment.gold[claims.cpu(), first.cpu()]
        return ((missed.float() + (labels != assumed.cpu())) * (labels < ASSUMED)).sum()


@dataclass(frozen=True)
class _Claim:
    number: int
    length: int = 1
    count: int = 1
    weight: int = 1
    slice: str = ""


def learning(agent: Agent, train: range, dev: range, settings: SelectorSettings, job: Job) -> Loop:
    """The loop that trains `agent`; `train` and `dev` number claims of its environment."""

    def collate(items: Sequence[_Claim], random: Random | None) -> dict[str, Tensor]:
        return {"claims": torch.tensor([item.number for item in items])}

    return Loop(agent, [*map(_Claim, train)], [*map(_Claim, dev)], collate, settings.schedule, job)
