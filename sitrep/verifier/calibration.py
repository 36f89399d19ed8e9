"""Turns scores into probabilities that are right as often as they say: a scale, and a bias each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

_PULL = 0.25  # towards no change, so that a small or separable dev set cannot run away


@dataclass(frozen=True)
class Calibration:
    scale: float = 1.0
    biases: tuple[float, ...] = (0.0,)

    @classmethod
    def learn(cls, scores: ArrayLike, labels: ArrayLike, weights: ArrayLike = 1.0) -> Calibration:
        """`scores` is (examples, labels). Minimizes the weighted cross-entropy."""
        from scipy.optimize import minimize

        scores, labels = np.asarray(scores, float), np.asarray(labels, int)
        if not len(labels):
            return cls()

        def at(point: NDArray[np.float64]) -> Calibration:
            return cls(float(np.exp(point[0])), tuple(point[1:].tolist()))

        def loss(point: NDArray[np.float64]) -> float:
            right = at(point)(scores)[np.arange(len(labels)), labels]
            return -(np.log(right + 1e-12) * weights).sum() + _PULL * (point**2).sum()

        count = 1 + scores.shape[1]
        return at(minimize(loss, np.zeros(count), bounds=[(-8, 8)] * count).x)

    def __call__(self, scores: ArrayLike) -> NDArray[np.float64]:
        scaled = self.scale * np.asarray(scores, float) + self.biases
        odds = np.exp(scaled - scaled.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True)
