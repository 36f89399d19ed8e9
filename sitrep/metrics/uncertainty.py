"""Intervals by the jackknife over groups.

Examples of one exercise are alike, so resampling rows would overstate certainty. With few groups
a percentile bootstrap does too; the jackknife with Student's t stays near its stated level.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sitrep.metrics.metric import Counts

_MOST_BLOCKS = 200  # more groups than this are left out in blocks, which is as valid and quicker


def margin(
    formula: Callable[[Counts], float], counts: Counts, groups: Sequence[str], alpha: float
) -> float | None:
    """How far the value is from a one-sided bound at level `alpha`; None with a single group."""
    from scipy.special import stdtrit

    names, block = np.unique(groups, return_inverse=True)
    blocks = min(len(names), _MOST_BLOCKS)
    if blocks < 2:
        return None
    sums = np.zeros((blocks, counts.shape[1]))
    np.add.at(sums, block % blocks, counts)
    without_each = [formula(rest) for rest in sums.sum(axis=0) - sums]
    error = np.sqrt((blocks - 1) * np.var(without_each))
    return float(stdtrit(blocks - 1, 1 - alpha) * error)
