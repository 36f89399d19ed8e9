"""Decide how many tables of each type there are, and play them out over the exercises."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from sitrep.simulator import air_force, army, navy
from sitrep.simulator.events import ReportType, Row
from sitrep.simulator.scenario import Exercise, invent_exercise

REPORT_TYPES = (
    navy.WARSHIP_OBSERVATION,
    air_force.RECON_VIDEO,
    army.GROUND_OBSERVATION,
    army.ENGAGEMENT_RESULT,
    army.ENGAGEMENT_SITUATION,
    army.UAV_VIDEO,
    air_force.RADAR_DETECTION,
    air_force.AIR_TRACK,
)
_FLOOR_SHARE, _FLOOR_TABLES = 0.015, 3
# The day ends early enough for the longest air track to finish before midnight.
_MINUTES = range(5 * 60, 23 * 60)


@dataclass(frozen=True)
class Entry:
    """One table of an exercise's log, with its report."""

    exercise_id: str
    report_id: str
    report_type: str
    rows: tuple[Row, ...]
    report: str


def play(seed: int, tables: int, exercises: int) -> list[list[Entry]]:
    """The log of each exercise, in time order."""
    rng = Random(seed)
    types = _apportion(tables)
    rng.shuffle(types)
    held_on = date(2026, 1, 1) + timedelta(days=rng.randrange(365))
    logs = []
    for index in range(exercises):
        exercise = invent_exercise(rng, f"SYN-{seed}-{index + 1:02}", held_on)
        logs.append(list(_play_exercise(rng, exercise, types[index::exercises])))
        held_on += timedelta(days=rng.randint(1, 7))
    return logs


def _apportion(tables: int) -> list[ReportType]:
    """A type for each table: a floor for all, then the rest by weight (Sainte-Laguë)."""
    floor = min(
        max(_FLOOR_TABLES, round(_FLOOR_SHARE * tables)),
        tables // len(REPORT_TYPES),
        # The floor stops at the smallest weight, so that a full-size log keeps the paper's sizes.
        min(kind.weight for kind in REPORT_TYPES),
    )
    counts = dict.fromkeys(REPORT_TYPES, floor)
    for _ in range(tables - floor * len(REPORT_TYPES)):
        neediest, _count = max(counts.items(), key=lambda item: item[0].weight / (item[1] + 0.5))
        counts[neediest] += 1
    return [kind for kind, count in counts.items() for _ in range(count)]


def _play_exercise(rng: Random, exercise: Exercise, types: list[ReportType]) -> Iterator[Entry]:
    minutes = sorted(rng.choices(_MINUTES, k=len(types)))
    for number, (kind, minute) in enumerate(zip(types, minutes, strict=True), start=1):
        rows = [dict.fromkeys(kind.fields, "") | row for row in kind.draw(rng, exercise, minute)]
        report = kind.word(rng, rows)
        yield Entry(exercise.exercise_id, f"R{number:03}", kind.name, tuple(rows), report)
