"""Length-bucketed batches, the same for the same seed and epoch."""

from collections.abc import Sequence
from random import Random

_BATCHES_IN_POOL = 20


def bucketed(
    lengths: Sequence[int], counts: Sequence[int], size: int, seed: str
) -> list[list[int]]:
    """Indices in batches of about `size` examples; item `i` counts as `counts[i]` of them.

    Sorting within shuffled pools keeps padding low. A little noise in the lengths keeps a batch
    from being all of one report type.
    """
    random = Random(seed)
    order = random.sample(range(len(lengths)), len(lengths))
    pool_size = size * _BATCHES_IN_POOL
    batches: list[list[int]] = [[]]
    held = 0
    for start in range(0, len(order), pool_size):
        pool = order[start : start + pool_size]
        for index in sorted(pool, key=lambda i: lengths[i] * random.uniform(0.85, 1.15)):
            if held >= size:
                batches.append([])
                held = 0
            batches[-1].append(index)
            held += counts[index]
    random.shuffle(batches)
    return batches
