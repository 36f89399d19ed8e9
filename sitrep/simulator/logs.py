"""Write synthetic exercise logs as CSV files, laid out like an inbox."""

import csv
from dataclasses import replace
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.simulator.events import ReportType
from sitrep.simulator.schedule import REPORT_TYPES, Entry, play

_TABLES_PER_EXERCISE = 40


def simulate(
    out: Path,
    reports: int = 2000,
    seed: int = 0,
    exercises: int | None = None,
    unreported: float = 0.03,
) -> list[Path]:
    """Write `reports` tables into `out/logs/`, a file for each report type, and return the files.

    The share `unreported` of the tables, the latest in their exercises, have no report. A type
    with no table has no file. The same arguments give the same bytes, and different seeds share
    neither file names nor exercise ids.
    """
    if exercises is None:
        exercises = max(1, round(reports / _TABLES_PER_EXERCISE))
    _check(reports, seed, exercises, unreported)
    withheld = max(1, round(unreported * reports)) if unreported else 0
    entries = _withhold_latest(play(seed, reports, exercises), withheld)
    folder = out / "logs"
    paths = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for kind in REPORT_TYPES:
            path = folder / f"synthetic-{seed}-{kind.name}.csv"
            if of_kind := [entry for entry in entries if entry.report_type == kind.name]:
                _write(path, kind, of_kind)
                paths.append(path)
            else:
                # A file left by a larger run of this seed would clash with the new report ids.
                path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write synthetic logs into {folder}: {error.strerror}.") from error
    return paths


def _check(reports: int, seed: int, exercises: int, unreported: float) -> None:
    if reports < 1:
        raise InputError(f"reports must be at least 1, not {reports}.")
    if seed < 0:
        raise InputError(f"seed must be 0 or more, not {seed}.")
    if not 1 <= exercises <= reports:
        raise InputError(f"exercises must be from 1 to {reports} (the reports), not {exercises}.")
    if not 0 <= unreported <= 1:
        raise InputError(f"unreported must be a share from 0 to 1, not {unreported}.")


def _withhold_latest(logs: list[list[Entry]], count: int) -> list[Entry]:
    """Blank `count` reports: the last of each exercise, then the one before, and so on."""
    latest_first = sorted(
        (len(log) - position, -index, position)
        for index, log in enumerate(logs)
        for position in range(len(log))
    )
    withheld = {(-index, position) for _, index, position in latest_first[:count]}
    return [
        replace(entry, report="") if (index, position) in withheld else entry
        for index, log in enumerate(logs)
        for position, entry in enumerate(log)
    ]


def _write(path: Path, kind: ReportType, entries: list[Entry]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["report_id", "report_type", "exercise_id", *kind.fields, "report"])
        for entry in entries:
            identity = (entry.report_id, entry.report_type, entry.exercise_id)
            for index, row in enumerate(entry.rows):
                cells = (row[field] for field in kind.fields)
                writer.writerow([*identity, *cells, "" if index else entry.report])
