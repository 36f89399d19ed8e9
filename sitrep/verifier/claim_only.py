"""The baseline that sees no evidence. Where it does well, claims give their label away."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from sitrep.data.documents import LABELS, Label

_FILE = "claim_only.safetensors"
_FEATURES = 1 << 17
_ABSENT = -30.0  # the score of a label that train lacks


@dataclass(frozen=True)
class ClaimOnly:
    """Logistic regression on hashed runs of one to four characters."""

    weights: NDArray[np.float32]  # (features, labels)
    biases: NDArray[np.float32]

    @classmethod
    def learn(cls, texts: Sequence[str], labels: Sequence[Label]) -> ClaimOnly:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        numbers = np.array([LABELS.index(label) for label in labels])
        seen = np.unique(numbers)
        weights = np.zeros((_FEATURES, len(LABELS)), np.float32)
        biases = np.where(np.isin(range(len(LABELS)), seen), 0, _ABSENT).astype(np.float32)
        if len(seen) > 1:
            features = _features(texts)
            used = np.unique(features.indices)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                fitted = LogisticRegression(C=2).fit(features[:, used], numbers)
            scored = seen[-len(fitted.coef_) :]  # of two labels, only the second has weights
            weights[np.ix_(used, scored)], biases[scored] = fitted.coef_.T, fitted.intercept_
        return cls(weights, biases)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return _features(texts) @ self.weights + self.biases

    def save(self, folder: Path) -> None:
        save_file({"weights": self.weights, "biases": self.biases}, folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> ClaimOnly:
        return cls(**load_file(folder / _FILE))


def _features(texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer

    return HashingVectorizer(
        analyzer="char", ngram_range=(1, 4), n_features=_FEATURES, binary=True
    ).transform(texts)
