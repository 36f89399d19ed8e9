"""When each row of a log happened, and how a time is written on the page."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
import pyarrow.compute as pc

from sitrep.briefing.overview.contents import ClockKind, Span
from sitrep.briefing.overview.log import Coded, Log
from sitrep.facts.cells import read_moment
from sitrep.facts.data import DAY

_EPOCH = datetime(1970, 1, 1)
_ZONE = re.compile(r"(?<=:\d\d)(?:Z|([-+])(\d\d):?(\d\d))$")
_NIGHT = 0.6 * DAY  # as in a sheet: a longer gap in times of day lies outside the run


@dataclass(frozen=True)
class Clock:
    """`times` is NaN for a row that gives none."""

    times: np.ndarray
    span: Span


def read_clock(log: Log, preferred: str | None = None) -> Clock | None:
    """Each row takes the first of the log's times that it fills, with a date beside it."""
    if preferred in log.having("number"):
        return _clock("count", log.numbers(preferred), "", (preferred,))
    days, seconds, shifts = (np.full(len(log), np.nan) for _ in range(3))
    zones, used = set[str](), []
    for field in sorted(log.having("time", "date"), key=lambda field: field != preferred):
        if not (np.isnan(days) | np.isnan(seconds)).any():
            break
        own_days, own_seconds, own_shifts, own_zones = _moments(log, field)
        is_new = np.isnan(seconds) & ~np.isnan(own_seconds)
        # Another time's day is no guide to this one's, but a date alone is.
        is_day = (is_new | (np.isnan(days) & np.isnan(own_seconds))) & ~np.isnan(own_days)
        days[is_day] = own_days[is_day]
        seconds[is_new], shifts[is_new] = own_seconds[is_new], own_shifts[is_new]
        if is_new.any() or is_day.any():
            used.append(field)
            zones |= own_zones if is_new.any() else set()
    zone = "".join(zones) if len(zones) < 2 else "" if "" in zones else "Z"
    if zone and len(zones) > 1:
        seconds -= shifts
    if np.isfinite(days).sum() >= np.isfinite(seconds).sum() / 2 and np.isfinite(days).any():
        return _clock("dated", days * DAY + np.nan_to_num(seconds), zone, tuple(used))
    known = np.unique(seconds[np.isfinite(seconds)])
    if len(known) > 1 and np.diff(known).max() > _NIGHT:
        seconds[seconds <= known[np.diff(known).argmax()]] += DAY
    return _clock("daily", seconds, zone, tuple(used))


def _clock(kind: ClockKind, times: np.ndarray, zone: str, fields: tuple[str, ...]) -> Clock | None:
    if np.isnan(times).all():
        return None
    return Clock(times, Span(kind, float(np.nanmin(times)), float(np.nanmax(times)), zone, fields))


def _moments(log: Log, field: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, set[str]]:
    """Each row's day since 1970, second of the day and seconds ahead of UTC; and the zones."""
    coded = Coded.of(pc.replace_substring_regex(log.rows[field], r"(:\d\d:\d\d)\.\d+", r"\1"))
    days, seconds, shifts, zones = [], [], [], set()
    for cell in coded.texts:
        moment, zone = read_moment(cell, True), _ZONE.search(cell)
        days.append((moment.day - date(1970, 1, 1)).days if moment and moment.day else np.nan)
        seconds.append(moment.seconds if moment and moment.seconds is not None else np.nan)
        ahead = 3600 * int(zone[2]) + 60 * int(zone[3]) if zone and zone[1] else 0
        shifts.append(-ahead if zone and zone[1] == "-" else ahead)
        if moment:
            zones.add(zone[0] if zone else "")
    spread = [coded.spread(own, np.nan) for own in (days, seconds, shifts)]
    return spread[0], spread[1], spread[2], zones


def written(kind: ClockKind, time: float, step: float = 60, with_day: bool = True) -> str:
    """As finely as `step` calls for."""
    if kind == "count":
        return number_text(time)
    latest = (datetime.max - _EPOCH).days * DAY
    moment = _EPOCH + timedelta(seconds=min(max(time, (datetime.min - _EPOCH).days * DAY), latest))
    day = moment.date().isoformat() * (kind == "dated" and (with_day or step >= DAY))
    clock = moment.time().isoformat("minutes" if step >= 60 else "seconds") * (step < DAY)
    return f"{day} {clock}".strip()


def number_text(number: float) -> str:
    """With thousands marks, and without the noise of adding floats."""
    if abs(number) >= 1e15:
        return f"{number:.6g}"
    return f"{round(number, 6) + 0:,.6f}".rstrip("0").rstrip(".")
