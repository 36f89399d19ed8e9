"""Counters and units that depend on what is counted: 전차 3대 but 호위함 3척."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile

from sitrep.facts.language import is_hangul

# For a field, the counter of each of its cells.
Counters = Mapping[str, dict[str, str]]

_AGREES = 0.95


def counter_for(cell: str, known: Mapping[str, str]) -> str:
    """A new cell takes the counter of those that end like it, if they agree, and else none."""
    if cell in known:
        return known[cell]

    def likeness(other: str) -> float:
        if not is_hangul(cell[-1]):
            return not is_hangul(other[-1])  # a model's designation, such as T-72
        backwards = zip(reversed(cell), reversed(other), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], backwards)))

    best = max(map(likeness, known), default=0)
    alike = {counter for other, counter in known.items() if best and likeness(other) == best}
    return alike.pop() if len(alike) == 1 else ""


def deciding_field(
    uses: Sequence[tuple[str, Mapping[str, str]]], known: Mapping[str, str]
) -> str | None:
    """The text field whose cell tells each use's counter, where there are several counters.
    A use is a counter, with the cell that is named before its number. `known` are the counters
    that cells have elsewhere."""
    alike = Counter(
        name for counter, cells in uses for name in cells if known.get(cells[name]) == counter
    )
    if alike or len({counter for counter, _ in uses}) < 2:
        return next((name for name, count in alike.most_common(1) if 2 * count >= len(uses)), None)
    scores = {}
    for name in dict.fromkeys(field for _, cells in uses for field in cells):
        by_cell: dict[str, Counter[str]] = defaultdict(Counter)
        for counter, cells in uses:
            if name in cells:
                by_cell[cells[name]][counter] += 1
        sizes = [own.total() for own in by_cell.values()]
        agreeing = sum(max(own.values()) for own in by_cell.values())
        if agreeing >= _AGREES * sum(sizes) and 2 * sum(sizes) > len(uses) and max(sizes) > 1:
            scores[name] = agreeing - len(by_cell)
    return max(scores, key=scores.__getitem__, default=None)
