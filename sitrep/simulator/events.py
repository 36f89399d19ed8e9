"""What a report type is, and the cells that events of several types share."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from sitrep.simulator.scenario import Exercise

Row = dict[str, str]


@dataclass(frozen=True)
class ReportType:
    """How to draw a table and word its report. The wording sees the table alone."""

    name: str
    weight: int
    fields: tuple[str, ...]
    draw: Callable[[Random, Exercise, int], list[Row]]
    word: Callable[[Random, list[Row]], str]


def when(exercise: Exercise, minute: int) -> Row:
    return {"일자": exercise.date.isoformat(), "시각": f"{minute // 60:02}{minute % 60:02}"}


def coordinates(latitude: float, longitude: float) -> Row:
    return {"위도": _degrees(latitude), "경도": _degrees(longitude)}


def _degrees(angle: float) -> str:
    thousandths = round(angle * 1000)
    # None falls on a half minute, where two ways of rounding would disagree.
    return f"{(thousandths + (thousandths % 50 == 25)) / 1000:.3f}"


def near(rng: Random, latitude: float, longitude: float) -> Row:
    return coordinates(latitude + rng.uniform(-0.2, 0.2), longitude + rng.uniform(-0.2, 0.2))


def heading(rng: Random) -> str:
    return f"{rng.randrange(0, 360, 5):03}"


def sometimes(rng: Random, share: float, value: object) -> str:
    """A cell that is filled in the given share of the time."""
    return str(value) if rng.random() < share else ""


def land_force(rng: Random, exercise: Exercise) -> Row:
    """A kind of opposing vehicle, gun or soldier, in plausible numbers."""
    force = exercise.opposing
    kind = rng.choice(force.vehicles + force.guns + force.troops)
    number = rng.randint(4, 90) if kind in force.troops else rng.randint(1, 18)
    return {"종류": kind, "수량": str(number)}
