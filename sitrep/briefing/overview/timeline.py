"""Cuts an exercise into stretches of time, and counts each."""

from collections.abc import Iterator, Sequence
from math import floor, log10

import numpy as np

from sitrep.briefing.overview.clock import Clock
from sitrep.briefing.overview.contents import ClockKind, Lane, Timeline
from sitrep.briefing.overview.log import Log, groups, places_of
from sitrep.briefing.overview.tallies import Tally
from sitrep.facts.data import DAY

_MOST_STRETCHES, _MOST_LANES, _MOST_MEASURES, _MOST_SIDES, _MOST_MEANS = 72, 8, 4, 3, 3
_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)


def round_step(least: float, kind: ClockKind = "count") -> float:
    """The first step that a person would choose, from `least` up."""
    if kind != "count":
        longer = DAY * round_step(max(1, least / DAY))
        return next((step for step in _STEPS if step >= least), longer)
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def stretches_of(clock: Clock) -> tuple[float, float, np.ndarray]:
    """The first stretch's start, their length, and each row's stretch or -1."""
    span = clock.span
    step = round_step((span.end - span.start or 1) / (_MOST_STRETCHES - 1), span.kind)
    start = floor(span.start / step) * step
    own = np.maximum(0, np.floor((clock.times - start) / step + 1e-9))
    return start, step, np.nan_to_num(own, nan=-1).astype(int)


def timeline(
    log: Log,
    clock: Clock,
    events: Tally,
    measures: Sequence[Tally],
    sides: Sequence[str | None],
    levels: Sequence[str],
    places: np.ndarray,
) -> Timeline:
    """A lane for all rows, then for each measure and side. Where that leaves room, lanes follow
    for the categories and for the readings' means."""
    start, step, stretches = stretches_of(clock)
    count, is_timed = stretches.max() + 1, stretches >= 0

    def added(amounts: np.ndarray, among: np.ndarray) -> tuple[float, ...]:
        rows = among & is_timed & ~np.isnan(amounts)
        return tuple(np.bincount(stretches[rows], amounts[rows], count).round(9).tolist())

    def by_side(tally: Tally) -> Iterator[Lane]:
        coded, name, rest = log.coded(tally.side), tally.counted.name, tally.adds
        for side in [one for one in sides if one in coded.texts][:_MOST_SIDES]:
            if (own := rest & (coded.codes == coded.texts.index(side))).any():
                yield Lane("measure", name, added(tally.amounts, own), side, True)
                rest = rest & ~own
        if rest.any():
            yield Lane("measure", name, added(tally.amounts, rest), None, bool(coded.texts))

    lanes = [lane for tally in measures[:_MOST_MEASURES] for lane in by_side(tally)]
    if lanes or len(sides) < 2:
        lanes.insert(0, Lane("measure", events.counted.name, added(events.amounts, is_timed)))
    else:
        lanes = list(by_side(events))
    kinds = log.coded(events.category)
    if len(kinds.cells) > 1 and 2 * len(lanes) < _MOST_LANES:
        commonest = np.argsort(-np.bincount(kinds.codes + 1)[1:], kind="stable")
        for code in commonest[: max(0, _MOST_LANES - len(lanes))].tolist():
            own = added(events.amounts, kinds.codes == code)
            lanes.append(Lane("event", kinds.texts[code], own))
    for field in levels[: max(0, min(_MOST_MEANS, _MOST_LANES - len(lanes)))]:
        numbers = log.numbers(field)
        totals, counts = added(numbers, is_timed), added(np.ones(len(log)), ~np.isnan(numbers))
        means = (total / n if n else None for total, n in zip(totals, counts, strict=True))
        lanes.append(Lane("mean", field, tuple(means)))
    rows = np.flatnonzero(is_timed)
    held = {stretches[own[0]]: places_of(places[own]) for own in groups(stretches[rows], rows)}
    return Timeline(start, step, tuple(lanes), tuple(held.get(at, ()) for at in range(count)))
