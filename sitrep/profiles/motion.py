"""What a log's positions show of its other columns: whose track a row is on, and which columns
are its speed and its heading."""

from dataclasses import dataclass

import numpy as np

from sitrep.facts.language import merged

_EARTH_KM = 6371.0088
_SPEEDS = ("kt", "m/s", "km/h", "mph")
_FEWEST_LEGS = 20
_STRIDE = 4  # rows to a leg, so that the jitter of clocks and positions matters less
_SAME_SPEED, _SAME_HEADING, _MOST = 0.05, 20, 0.7
_FASTEST_KMH = 8000


@dataclass(frozen=True)
class Legs:
    """From the rows `start` to the rows `end` of the same entity."""

    start: np.ndarray
    end: np.ndarray
    km: np.ndarray
    hours: np.ndarray
    bearing: np.ndarray


@dataclass(frozen=True)
class Positions:
    """One of each for every row, in degrees and seconds."""

    north: np.ndarray
    east: np.ndarray
    seconds: np.ndarray

    def legs(self, entities: np.ndarray | None = None, stride: int = 1) -> Legs:
        entities = np.zeros(len(self.north), int) if entities is None else entities
        known = np.isfinite(self.north + self.east + self.seconds) & (entities >= 0)
        rows = np.flatnonzero(known)
        rows = rows[np.lexsort((self.seconds[rows], entities[rows]))]
        start, end = rows[:-stride], rows[stride:]
        same = entities[start] == entities[end]
        return self._between(start[same], end[same])

    def _between(self, start: np.ndarray, end: np.ndarray) -> Legs:
        """On a flat earth, which is near enough between neighbours."""
        turn = (self.east[end] - self.east[start] + 180) % 360 - 180
        east = np.radians(turn) * np.cos(np.radians(self.north[start]))
        north = np.radians(self.north[end] - self.north[start])
        hours = (self.seconds[end] - self.seconds[start]) / 3600
        km, bearing = _EARTH_KM * np.hypot(east, north), np.degrees(np.arctan2(east, north))
        return Legs(start, end, km, hours, bearing % 360)

    def roughness(self, entities: np.ndarray | None = None) -> float:
        """The mean step along the entities' tracks, as a share of that between any two rows."""
        rows = np.flatnonzero(np.isfinite(self.north + self.east))
        apart = self._between(rows, np.random.default_rng(0).permutation(rows)).km
        steps = self.legs(entities).km
        return float(steps.mean() / (apart.mean() or 1)) if len(steps) else np.inf

    def moving(self, entities: np.ndarray | None) -> Legs | None:
        """The faster legs, where there are enough to go by, and at speeds that things have."""
        legs = self.legs(entities, _STRIDE)
        speed = np.divide(legs.km, legs.hours, out=np.zeros(len(legs.km)), where=legs.hours > 0)
        if np.count_nonzero(speed) < 2 * _FEWEST_LEGS:
            return None
        middle = np.median(speed[speed > 0])
        fast = (speed >= middle) & (speed < _FASTEST_KMH)
        is_enough = fast.sum() >= _FEWEST_LEGS and middle < _FASTEST_KMH
        return self._between(legs.start[fast], legs.end[fast]) if is_enough else None


def speed_unit(legs: Legs, values: np.ndarray) -> str | None:
    """The unit in which the values are the speed over these legs."""
    stated = (values[legs.start] + values[legs.end]) / 2
    known = stated > 0
    if known.mean() < _MOST:
        return None
    ratios = legs.km[known] / legs.hours[known] / stated[known]
    for unit in _SPEEDS:
        errors = ratios / float(merged("sizes")[unit][1]) - 1
        if abs(np.median(errors)) < _SAME_SPEED and np.mean(abs(errors) < 0.3) >= _MOST:
            return unit
    return None


def is_heading(legs: Legs, values: np.ndarray) -> bool:
    turns = [
        abs((values[rows] - legs.bearing + 180) % 360 - 180) for rows in (legs.start, legs.end)
    ]
    return bool(np.mean(np.minimum(*turns) < _SAME_HEADING) >= _MOST)
