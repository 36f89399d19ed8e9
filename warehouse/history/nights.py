"""A calendar of the nights, up to today."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from warehouse.history.queries import ask
from warehouse.store.engine import Connection

DAYS = 70


@dataclass(frozen=True)
class Day:
    """`state` is the status of its last night, `missed` if it had none, or `ahead` if it may yet.

    It is `mended` where that night completed after another had broken.
    """

    day: date
    state: str
    account: str


def calendar(connection: Connection, today: date) -> list[Day]:
    nights = defaultdict(list)
    for night in ask(connection, "nights"):
        nights[night["started_at"].astimezone().date()].append(night)
    if not nights:
        return []
    last = max(today, *nights)
    first = max(min(nights), last - timedelta(DAYS - 1))
    days = (first + timedelta(at) for at in range((last - first).days + 1))
    return [_day(day, nights[day], today) for day in days]


def _day(day: date, nights: list[dict[str, Any]], today: date) -> Day:
    if not nights:
        return Day(day, *(("missed", "no night ran") if day < today else ("ahead", "no night yet")))
    state = nights[-1]["status"]
    if state == "completed" and any(night["status"] != state for night in nights):
        state = "mended"
    return Day(day, state, "; ".join(map(_account, nights)))


def _account(night: dict[str, Any]) -> str:
    where = f" {'after' if night['status'] == 'crashed' else 'in'} {night['steps']}"
    return (
        f"{night['started_at'].astimezone():%H:%M} {night['status']}{where * bool(night['steps'])}"
    )
