"""Puts a log's tracks and events on a map, and on a second of its busiest part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sitrep.briefing.overview.contents import EVENTS, Caveat, Map, Mark, Point
from sitrep.briefing.overview.figures import FILE, MOST_SIDES, commonest
from sitrep.briefing.overview.frames import Frame
from sitrep.briefing.overview.log import Coded, Log, combined, groups, places_of
from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.overview.tallies import Tally
from sitrep.facts.data import LATITUDE, LONGITUDE

WIDTH, HALF_WIDTH, HEIGHT = 1000, 494, 400

_CELL, _MOST_MARKS, _MOST_TRACKS, _MOST_POINTS = 13, 600, 300, 12_000
_FEWEST_FOR_STRAYS, _FEWEST_FOR_INSET, _FEWEST_SPOTS = 20, 50, 12
_STRIDE = 6


@dataclass(frozen=True)
class Plot:
    """`rows` are those with a position, in time order. The other arrays cover all rows."""

    log: Log
    settings: OverviewSettings
    measures: Sequence[Tally]
    rows: np.ndarray
    north: np.ndarray
    east: np.ndarray
    stretches: np.ndarray
    places: np.ndarray


def positions(log: Log) -> tuple[np.ndarray, np.ndarray]:
    """Each row's first whole position, else NaN. Longitudes do not jump at 180."""
    north, east = np.full(len(log), np.nan), np.full(len(log), np.nan)
    for fields in zip(log.having(LATITUDE), log.having(LONGITUDE), strict=False):
        own_north, own_east = map(log.numbers, fields)
        is_new = np.isnan(north) & (abs(own_north) <= 90) & (abs(own_east) <= 180)
        north[is_new], east[is_new] = own_north[is_new], own_east[is_new]
    known = east[np.isfinite(east)]
    is_across = len(known) and np.ptp(known % 360) < np.ptp(known) - 1
    return north, east % 360 if is_across else east


def maps(plot: Plot, has_entities: bool) -> tuple[tuple[Map, ...], list[Caveat]]:
    """`has_entities`: a person or a profile has said that an entity's rows are its own places."""
    rows = plot.rows
    if not len(rows):
        return (), []
    near = rows[_is_near(plot.north[rows]) & _is_near(plot.east[rows])]
    near = _without_fringe(plot, near)
    frames = [Frame.around(plot.north[near], plot.east[near], WIDTH, HEIGHT)]
    whole = Frame.around(plot.north[near], plot.east[near], HALF_WIDTH, HEIGHT)
    if busiest := _busiest(plot, whole, near):
        frames = [whole, busiest]
    is_joined = has_entities or (not plot.settings.event and _is_smooth(plot, near))
    drawn = [_map(plot, frame, is_joined) for frame in frames]
    if busiest:
        drawn[0] = replace(drawn[0][0], inset=whole.corners_of(busiest)), drawn[0][1]
    inside = frames[0].holds(*frames[0].project(plot.north[rows], plot.east[rows])).sum()
    counts = {
        "unplaced": len(plot.log) - len(rows),
        "outside": len(rows) - int(inside),
        "more_tracks": drawn[0][1],
    }
    return tuple(one for one, _ in drawn), [Caveat(*one) for one in counts.items() if one[1]]


def _is_near(degrees: np.ndarray) -> np.ndarray:
    """A stray fix, such as 0°N 0°E, must not shrink the exercise to a dot."""
    if len(degrees) < _FEWEST_FOR_STRAYS:
        return np.ones(len(degrees), bool)
    low, high = np.quantile(degrees, (0.05, 0.95), method="nearest")
    reach = max(5 * (high - low), 0.5)
    return (degrees >= low - reach) & (degrees <= high + reach)


def _without_fringe(plot: Plot, rows: np.ndarray) -> np.ndarray:
    """A few routine events far out may not halve the scale of those that count."""
    counts = np.any([tally.adds[rows] for tally in plot.measures] or [False], axis=0)
    if not plot.settings.event or not counts.any():
        return rows
    is_core = np.ones(len(rows), bool)
    for degrees in (plot.north[rows], plot.east[rows]):
        low, high = np.quantile(degrees, (0.005, 0.995), method="nearest")
        if 2 * (high - low) < np.ptp(degrees):
            is_core &= (degrees >= low) & (degrees <= high)
    return rows[is_core | counts]


def _busiest(plot: Plot, whole: Frame, rows: np.ndarray) -> Frame | None:
    """The smallest square, of a third of the map at most, that has half of what matters."""
    weights = np.zeros(len(rows))
    for tally in plot.measures:
        weights += tally.adds[rows] * tally.counted.weight
    weights = weights if weights.any() else np.ones(len(rows))
    if np.count_nonzero(weights) < _FEWEST_FOR_INSET:
        return None
    x, y = whole.project(plot.north[rows], plot.east[rows])
    edges = (np.arange(0, whole.width + 5, 5), np.arange(0, whole.height + 5, 5))
    sums = np.pad(np.histogram2d(x, y, edges, weights=weights)[0].cumsum(0).cumsum(1), (1, 0))
    for size in (4, 6, 9, 13, 18, 26):
        held = sums[size:, size:] - sums[:-size, size:] - sums[size:, :-size] + sums[:-size, :-size]
        if 2 * held.max() >= weights.sum():
            left, top = 5 * np.array(np.unravel_index(held.argmax(), held.shape))
            within = (x >= left) & (x <= left + 5 * size) & (y >= top) & (y <= top + 5 * size)
            own = rows[within & (weights > 0)]
            frame = Frame.around(plot.north[own], plot.east[own], HALF_WIDTH, HEIGHT)
            is_spread = len(np.unique(plot.north[own])) > _FEWEST_SPOTS
            return frame if is_spread and frame.pixels >= 3 * whole.pixels else None
    return None


def _owners(plot: Plot) -> np.ndarray:
    """Each row's entity. Where the log names none, a file is taken for one."""
    if plot.settings.entity:
        return plot.log.coded(plot.settings.entity).codes
    return Coded.of(plot.log.rows[FILE].cast("string")).codes


def _by_entity(plot: Plot, rows: np.ndarray) -> Iterator[np.ndarray]:
    codes = _owners(plot)
    own = rows[codes[rows] >= 0]
    return groups(codes[own], own)


def _is_smooth(plot: Plot, rows: np.ndarray) -> bool:
    """Whether positions follow on one another: a track gets further in many steps than in one,
    and the positions of different things do not."""
    ratios = []
    for own in (one for one in _by_entity(plot, rows) if len(one) >= 2 * _STRIDE):
        points = plot.north[own] + 1j * plot.east[own]
        near, far = (abs(points[n:] - points[:-n]).mean() for n in (1, _STRIDE))
        ratios.append((far >= 2 * near, len(own)))
    is_long = 2 * sum(size for _, size in ratios) >= len(rows)
    return is_long and all(is_smooth for is_smooth, _ in ratios)


def _map(plot: Plot, frame: Frame, is_joined: bool) -> tuple[Map, int]:
    """With the number of tracks past the limit. Their rows are drawn as plain marks."""
    x, y = frame.project(plot.north, plot.east)
    is_inside = frame.holds(x, y)
    sides = commonest(plot.log.coded(plot.settings.side), plot.rows, MOST_SIDES)
    joined = _by_entity(plot, plot.rows) if is_joined else ()
    every = [own for own in joined if is_inside[own].any()]
    every.sort(key=lambda own: -float(np.ptp(x[own]) + np.ptp(y[own])))
    most = _MOST_POINTS // max(1, min(len(every), _MOST_TRACKS))
    tracks, trails, is_marked = [], [], is_inside.copy()
    for own in every[:_MOST_TRACKS]:
        # No line joins the place where it left the map to the place where it came back.
        pieces = np.split(own, np.flatnonzero(np.diff(is_inside[own])) + 1)
        seen = [one for one in pieces if is_inside[one[0]]]
        size, last = sum(map(len, seen)), seen[-1][-1]
        paths = tuple(filter(None, (_path(x[r], y[r], most * len(r) // size) for r in seen[:most])))
        mark = _mark(plot, own, sides, (x[last], y[last]))
        if plot.settings.event:
            trails += [(mark.side, path) for path in paths]
        else:
            name, is_end = _name(plot, last), bool(last == own[-1])
            amounts = mark.amounts[-1:]
            tracks.append(replace(mark, amounts=amounts, name=name, paths=paths, is_end=is_end))
            is_marked[own] = False
    for tally in plot.measures:
        is_marked |= tally.adds & is_inside
    marks = (*_clusters(plot, np.flatnonzero(is_marked), x, y, sides), *tracks)
    grid = frame.meridians(), frame.parallels(), frame.scale()
    more = sum(np.ptp(x[own]) + np.ptp(y[own]) >= 2 for own in every[_MOST_TRACKS:])
    return Map(frame.width, frame.height, *grid, marks, tuple(trails)), int(more)


def _path(x: np.ndarray, y: np.ndarray, most: int) -> tuple[Point, ...]:
    """Without the points that fall on the pixels of the one before."""
    moves = np.flatnonzero((np.diff(x // 2) != 0) | (np.diff(y // 2) != 0)) + 1
    if not len(moves):
        return ()
    kept = np.unique([0, *moves[:: len(moves) // max(1, most) + 1], len(x) - 1])
    return tuple(zip(x[kept].round(1).tolist(), y[kept].round(1).tolist(), strict=True))


def _name(plot: Plot, row: int) -> str:
    columns = map(plot.log.coded, dict.fromkeys((plot.settings.name, plot.settings.entity)))
    return " ".join(filter(None, (own.text(own.codes[row]) for own in columns)))[:80]


def _clusters(
    plot: Plot, rows: np.ndarray, x: np.ndarray, y: np.ndarray, sides: np.ndarray
) -> Iterator[Mark]:
    """One mark for a side's rows in a cell. It stands where its weightiest rows are."""
    cell = float(_CELL)
    while len(rows):
        keys = combined((x[rows] // cell).astype(int), (y[rows] // cell).astype(int), sides[rows])
        if keys.max() < _MOST_MARKS:
            adds = [tally.adds for tally in plot.measures]
            for own in groups(keys, rows):
                lead = next((own[one[own]] for one in adds if one[own].any()), own)
                yield _mark(plot, own, sides, (x[lead].mean(), y[lead].mean()))
            return
        cell *= 1.4


def _mark(plot: Plot, rows: np.ndarray, sides: np.ndarray, at: Point) -> Mark:
    """A measure that is credited to another column's side is not this side's to show."""
    own = [tally for tally in plot.measures if tally.side == plot.settings.side]
    totals = [(one.counted.name, round(float(np.nansum(one.amounts[rows])), 9)) for one in own]
    return Mark(
        (round(float(at[0]), 1), round(float(at[1]), 1)),
        plot.log.coded(plot.settings.side).text(sides[rows[0]]),
        (*(one for one in totals if one[1]), (EVENTS, float(len(rows)))),
        places_of(plot.stretches[rows]),
        places_of(plot.places[rows]),
    )
