"""A metric is counts that add up over examples, and a formula over their sum."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]


@dataclass(frozen=True)
class Metric:
    """`formula` turns summed counts into a value from 0 to 100, where higher is better.

    A metric that `counts_faults` is the other way round, and its first count is the faults.
    """

    name: str
    signature: str
    formula: Callable[[Counts], float]
    counts_faults: bool = False


def ratio(counts: Counts) -> float:
    """The formula for `(hits, total)`."""
    return float(100 * counts[0] / counts[1]) if counts[1] else 100.0


def rate(counts: Counts) -> float:
    """The formula for `(faults, total)`."""
    return float(100 * counts[0] / counts[1]) if counts[1] else 0.0


@dataclass(frozen=True)
class Scores:
    """One model's counts on a set of examples: `counts[metric]` is (examples, counts)."""

    groups: Sequence[str]
    slices: Sequence[str]
    counts: Mapping[str, Counts]

    def __len__(self) -> int:
        return len(self.groups)

    def where(self, keep: Sequence[bool]) -> "Scores":
        rows = np.flatnonzero(keep).tolist()
        return Scores(
            [self.groups[row] for row in rows],
            [self.slices[row] for row in rows],
            {name: counts[rows] for name, counts in self.counts.items()},
        )

    def by_slice(self) -> dict[str, "Scores"]:
        names = sorted(set(self.slices))
        return {name: self.where([own == name for own in self.slices]) for name in names}

    def value(self, metric: Metric) -> float:
        return metric.formula(self.counts[metric.name].sum(axis=0))
