"""How far, and which way, a run of positions goes."""

from decimal import Decimal
from itertools import pairwise
from math import asin, atan2, cos, degrees, radians, sin, sqrt

from sitrep.facts.data import LATITUDE, LONGITUDE, Quantity
from sitrep.facts.sheet import Rows, Sheet

Point = tuple[float, float]

_EARTH_KM = 6371.0088


def measure(name: str, sheet: Sheet, rows: Rows) -> Quantity | None:
    """The `distance` or `bearing` from the first position to the last, the `path` by all, or
    the `radius` about the first that holds them all."""
    if (key := (name, "of", rows)) not in sheet.memory:
        sheet.memory[key] = _measure(name, _points(sheet, rows))
    return sheet.memory[key]


def _points(sheet: Sheet, rows: Rows) -> list[Point]:
    """In time order. There are none if one is missing."""
    if (key := ("points", "of", rows)) in sheet.memory:
        return sheet.memory[key]
    columns = [*sheet.having(LATITUDE)[:1], *sheet.having(LONGITUDE)[:1]]
    points = []
    for row in sheet.in_time_order(rows):
        match [column.data[row] for column in columns]:
            case [Quantity(north), Quantity(east)] if abs(north) <= 90 and abs(east) <= 180:
                points.append((radians(north), radians(east)))
            case _:
                points.clear()
                break
    sheet.memory[key] = points
    return points


def _measure(name: str, points: list[Point]) -> Quantity | None:
    if len(points) < 2:
        return None
    if name == "bearing":
        moved = points[0] != points[-1]
        return Quantity(Decimal(f"{_bearing(points[0], points[-1]):.4f}"), "deg") if moved else None
    if name == "radius":
        return Quantity(Decimal(f"{max(_kilometres(points[0], one) for one in points):.4f}"), "km")
    legs = pairwise(points if name == "path" else (points[0], points[-1]))
    return Quantity(Decimal(f"{sum(_kilometres(*leg) for leg in legs):.4f}"), "km")


def _kilometres(a: Point, b: Point) -> float:
    haversine = sin((b[0] - a[0]) / 2) ** 2 + cos(a[0]) * cos(b[0]) * sin((b[1] - a[1]) / 2) ** 2
    return 2 * _EARTH_KM * asin(min(1, sqrt(haversine)))


def _bearing(a: Point, b: Point) -> float:
    east = sin(b[1] - a[1]) * cos(b[0])
    north = cos(a[0]) * sin(b[0]) - sin(a[0]) * cos(b[0]) * cos(b[1] - a[1])
    return degrees(atan2(east, north)) % 360
