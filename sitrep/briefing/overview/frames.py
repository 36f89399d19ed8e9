"""The part of the earth that a map shows, with its grid and scale."""

from dataclasses import dataclass
from math import ceil, cos, floor, log10, radians

import numpy as np

from sitrep.briefing.overview.contents import Point
from sitrep.briefing.overview.timeline import round_step

_KM_IN_DEGREE = 111.195
_MARGIN, _LEAST_DEGREES, _GRID_PIXELS = 44, 0.002, 75


@dataclass(frozen=True)
class Frame:
    """An equirectangular view, true to scale at its middle. `pixels` are those in a degree of
    latitude. Longitudes may run past 180, where a log crosses that meridian."""

    north: float
    east: float
    pixels: float
    width: int
    height: int

    @classmethod
    def around(cls, north: np.ndarray, east: np.ndarray, width: int, height: int) -> "Frame":
        middle = float(north.min() + north.max()) / 2
        tall = max(float(np.ptp(north)), _LEAST_DEGREES)
        wide = max(float(np.ptp(east)) * _narrowing(middle), _LEAST_DEGREES)
        pixels = min((height - 2 * _MARGIN) / tall, (width - 2 * _MARGIN) / wide)
        return cls(middle, float(east.min() + east.max()) / 2, pixels, width, height)

    @property
    def _across(self) -> float:
        return self.pixels * _narrowing(self.north)

    def project(self, north: np.ndarray, east: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x = self.width / 2 + (east - self.east) * self._across
        return x, self.height / 2 - (north - self.north) * self.pixels

    def holds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (x >= 0) & (x <= self.width) & (y >= 0) & (y <= self.height)

    def corners_of(self, other: "Frame") -> tuple[Point, Point]:
        signs = np.array([-0.5, 0.5])
        north = other.north - signs * other.height / other.pixels
        x, y = self.project(north, other.east + signs * other.width / other._across)
        return (round(x[0], 1), round(y[0], 1)), (round(x[1], 1), round(y[1], 1))

    def meridians(self) -> tuple[tuple[float, str], ...]:
        return tuple(
            (round(self.width / 2 + (at - self.east) * self._across, 1), label)
            for at, label in _lines(self.east, self.width, self._across, "EW")
        )

    def parallels(self) -> tuple[tuple[float, str], ...]:
        return tuple(
            (round(self.height / 2 - (at - self.north) * self.pixels, 1), label)
            for at, label in _lines(self.north, self.height, self.pixels, "NS")
            if abs(at) <= 90
        )

    def scale(self) -> tuple[float, str]:
        kilometres = round_step(50 / self.pixels * _KM_IN_DEGREE)
        label = f"{kilometres:,.0f} km" if kilometres >= 1 else f"{1000 * kilometres:.0f} m"
        return round(kilometres / _KM_IN_DEGREE * self.pixels, 1), label


def _narrowing(north: float) -> float:
    return max(cos(radians(north)), 0.01)


def _lines(middle: float, size: int, pixels: float, letters: str) -> list[tuple[float, str]]:
    step, reach = round_step(_GRID_PIXELS / pixels), size / 2 / pixels
    decimals, lines = max(0, -floor(log10(step) + 1e-9)), []
    for index in range(ceil((middle - reach) / step), floor((middle + reach) / step) + 1):
        degrees = round((index * step + 180) % 360 - 180, decimals)
        letter = letters[degrees < 0] * (abs(degrees) not in (0, 180))
        lines.append((index * step, f"{abs(degrees):.{decimals}f}°{letter}"))
    return lines
