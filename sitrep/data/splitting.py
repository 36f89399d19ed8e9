"""Deals new examples out to train, dev and the two halves of test, keeping 7:1:2."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

PARTS = ("train", "dev", "gate", "audit")

Shares = NDArray[np.float64]


def shares(given: str, cut_dev: bool) -> Shares:
    """How examples whose input names the split `given`, or none, are spread over PARTS."""
    weights = {
        "": (7, 1, 1, 1),
        "train": (7, 1, 0, 0) if cut_dev else (1, 0, 0, 0),
        "dev": (0, 1, 0, 0),
        "test": (0, 0, 1, 1),
    }[given]
    return np.array(weights) / sum(weights)


def quotas(held: Sequence[float], new: int, target: Shares) -> list[int]:
    """How many of `new` single examples each part gets, to end nearest its share."""
    lacking = np.maximum(target * (sum(held) + new) - np.asarray(held), 0)
    exact = lacking / lacking.sum() * new
    counts = np.floor(exact).astype(int)
    by_remainder = np.argsort(-np.round(exact - counts, 9), kind="stable")
    counts[by_remainder[: new - counts.sum()]] += 1
    return counts.tolist()


def place_groups(
    held: Mapping[str, Sequence[float]], groups: Sequence[Mapping[str, int]], target: Shares
) -> list[int]:
    """The part for each whole group. A group is its number of examples of each report type.

    Each in turn goes where it most lowers the squared error of the types' shares, so a rare type
    weighs as much as a common one.
    """
    names = sorted({*held, *(name for group in groups for name in group)})
    counts = np.array([held.get(name, [0] * len(PARTS)) for name in names], dtype=float)
    sizes = np.array([[group.get(name, 0) for name in names] for group in groups], dtype=float)
    totals = np.maximum(counts.sum(axis=1) + sizes.sum(axis=0), 1)
    parts = []
    for size in sizes:
        lacking = np.outer(counts.sum(axis=1) + size, target) - counts  # (types, parts)
        benefit = np.where(target > 0, (size / totals**2) @ lacking, -np.inf)
        parts.append(int(np.argmax(np.round(benefit, 12))))
        counts[:, parts[-1]] += size
    return parts
