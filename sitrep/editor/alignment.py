"""The longest common subsequence of two sequences."""

from collections.abc import Hashable, Sequence


def common_subsequence(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Pairs of equal places, in order. A shared start and a shared end always match."""
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[~i] != new[~i]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    return [
        *((i, i) for i in range(head)),
        *((head + i, head + j) for i, j in _match(old[head:old_end], new[head:new_end])),
        *((old_end + i, new_end + i) for i in range(tail)),
    ]


def _match(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Each row of the usual table is one integer (Hyyrö, 2004).

    Bit j of row i is set where new[j] adds nothing to what old[:i] and new[:j] share.
    """
    places: dict[Hashable, int] = {}
    for j, item in enumerate(new):
        places[item] = places.get(item, 0) | 1 << j
    full = (1 << len(new)) - 1
    rows = [full]
    for item in old:
        equal = rows[-1] & places.get(item, 0)
        rows.append(((rows[-1] + equal) | (rows[-1] - equal)) & full)
    pairs = []
    i, j = len(old), len(new)
    while i and j:
        if old[i - 1] == new[j - 1]:
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif rows[i] >> (j - 1) & 1:
            j -= 1
        else:
            i -= 1
    return pairs[::-1]
