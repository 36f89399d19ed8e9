"""Weighs each report by what its rows are in the whole log: losses, rare events and changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from sitrep.briefing.overview.contents import Importance, Reason
from sitrep.briefing.overview.log import REPORT_TYPE, Log, groups, places_of
from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.overview.tallies import Tally

_RARE_SHARE, _FEWEST_FOR_RARE = 0.02, 10
_HALF = 5  # the amount at which a measure weighs half as much again
_MOST_ENTITIES = 3

Weighed = tuple[int, float, Reason]


def weigh(
    log: Log,
    settings: OverviewSettings,
    tallies: Sequence[Tally],
    order: np.ndarray,
    places: np.ndarray,
) -> dict[int, Importance]:
    """By place. A measure weighs from once to twice its weight, so that no number of shots comes
    before one loss. Lesser reasons only break ties."""
    reasons = defaultdict(list)
    found = (*_measured(tallies, places), *_rare(log, settings, places))
    for place, weight, reason in (*found, *_changes(log, settings, order, places)):
        if weight > 0:
            reasons[place].append((weight, reason))
    entities = log.coded(settings.entity)
    divisions = log.coded(settings.side), log.coded(settings.category)
    rows, weighed = np.flatnonzero(places >= 0), {}
    for own in groups(places[rows], rows):
        place = int(places[own[0]])
        ranked = sorted(reasons[place], key=lambda one: -one[0])
        weight = sum(one[0] / (100 if at else 1) for at, one in enumerate(ranked))
        codes = np.unique(entities.codes[own]).tolist()
        names = map(entities.text, codes if len(codes) <= _MOST_ENTITIES else ())
        side, category = (coded.text(coded.codes[own[0]]) for coded in divisions)
        why = tuple(one[1] for one in ranked)
        weighed[place] = Importance(
            round(weight, 6), why, tuple(filter(None, names)), side, category
        )
    return weighed


def _measured(tallies: Sequence[Tally], places: np.ndarray) -> Iterator[Weighed]:
    for tally in (one for one in tallies if one.counted.weight):
        rows = tally.adds & (places >= 0)
        totals = np.bincount(places[rows], tally.amounts[rows])
        for place in np.flatnonzero(totals > 0).tolist():
            amount = round(float(totals[place]), 9)
            weight = tally.counted.weight * (1 + amount / (amount + _HALF))
            yield place, weight, Reason("measure", tally.counted.name, amount)


def _rare(log: Log, settings: OverviewSettings, places: np.ndarray) -> Iterator[Weighed]:
    """A kind of event that is one row in fifty, or the only one of its kind among many."""
    kinds = log.coded(settings.event or REPORT_TYPE)
    counts = np.bincount(kinds.codes + 1)[1:]
    is_rare = counts <= max(1, _RARE_SHARE * len(log))
    # Where most rows are of a rare kind, none is.
    if len(log) >= _FEWEST_FOR_RARE and 4 * counts[is_rare].sum() <= len(log):
        rows = kinds.spread(is_rare, False) & (places >= 0)
        pairs = zip(places[rows].tolist(), kinds.codes[rows].tolist(), strict=True)
        for place, code in dict(sorted(set(pairs), key=lambda pair: -counts[pair[1]])).items():
            yield place, settings.weights.rare, Reason("rare", kinds.texts[code], int(counts[code]))


def _changes(
    log: Log, settings: OverviewSettings, order: np.ndarray, places: np.ndarray
) -> Iterator[Weighed]:
    """An entity's state differs from the last that it gave, or it has set off or stopped."""
    if not settings.entity:
        return
    entities = log.coded(settings.entity).codes
    known = {field: log.coded(field).codes for field in settings.states}
    speeds = [field for field in log.having("number") if log.roles[field].dimension == "speed"]
    known |= {field: _is_moving(log.numbers(field)) for field in speeds[:1] if not settings.event}
    for field, states in known.items():
        rows = order[(states[order] >= 0) & (entities[order] >= 0)]
        rows = rows[np.argsort(entities[rows], kind="stable")]
        changed = rows[1:][(np.diff(entities[rows]) == 0) & (np.diff(states[rows]) != 0)]
        for place in places_of(places[changed]):
            yield place, settings.weights.change, Reason("change", field)


def _is_moving(speeds: np.ndarray) -> np.ndarray:
    """0 at rest and 1 under way, by the log's own high speed. Between them -1, so that a speed
    that wavers about one limit is no change."""
    known = speeds[np.isfinite(speeds)]
    high = np.quantile(known, 0.99) if len(known) else 0
    return np.select([speeds <= 0.02 * high, speeds >= 0.2 * high], [0, 1], -1)
