"""Reads a time that is written as a count from a start: epoch seconds, an offset, 12:30.5."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.interface.errors import InputError
from sitrep.reading.convention import Convention
from sitrep.reading.kinds import name_key
from sitrep.reading.source import FieldRule
from sitrep.reading.strings import change_where, map_distinct, matches
from sitrep.reading.times import read_times

EPOCH = "epoch"
_MICROSECONDS = {"milliseconds": 1e3, "seconds": 1e6, "minutes": 6e7, "hours": 3.6e9}
_COUNT = r"^-?\d{1,15}(\.\d+)?$"
_SPAN = re.compile(r"(?:[HT] ?)?([-+]?) ?(\d{1,15}(?::[0-5]\d){0,2}(?:\.\d+)?)", re.ASCII)
_START = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)? ?(?P<clock>\d\d:[\d:.]+)?(?P<zone>.*)")
_DAY = 86_400e6
_YEAR_1900, _YEAR_2200 = -2_208_988_800e6, 7_258_118_400e6


@dataclass(frozen=True)
class Clock:
    """`start` is in microseconds since 1970, or since midnight where it is not `dated`."""

    counts: str
    start: float = 0
    dated: bool = True
    zone: str = "Z"

    def read(self, cells: pa.Array) -> pa.Array:
        """ISO times; null where a cell is no count, or runs past the day of an undated start."""
        odd = ~matches(cells, _COUNT)
        plain = change_where(cells, odd, lambda c: map_distinct(c, partial(_plain, self.counts)))
        spans = pc.round(pc.multiply(plain.cast(pa.float64()), _MICROSECONDS[self.counts]))
        moments = pc.add(spans, self.start)
        low, high = (_YEAR_1900, _YEAR_2200) if self.dated else (0, _DAY)
        within = pc.and_(pc.greater_equal(moments, low), pc.less(moments, high))
        whole = pc.if_else(within, moments, None).cast(pa.int64())
        texts = whole.cast(pa.timestamp("us")).cast(pa.string())
        texts = pc.ascii_rtrim(pc.ascii_rtrim(texts, "0"), ".")
        if not self.dated:
            texts = pc.utf8_slice_codeunits(texts, len("1970-01-01 "))
        zoned = pc.binary_join_element_wise(texts, self.zone, "")
        return pc.if_else(pc.equal(cells, ""), "", zoned)


def _plain(counts: str, text: str) -> str | None:
    """A signed count, or one with colons. Two parts are minutes and seconds in a count of
    seconds, and hours and minutes in a count of those."""
    if not (found := _SPAN.fullmatch(text)):
        return None
    parts = list(map(Decimal, found[2].split(":")))
    total = sum((part * 60**power for power, part in enumerate(reversed(parts))), Decimal())
    if len(parts) > 1:
        last = "minutes" if len(parts) == 2 and counts in ("minutes", "hours") else "seconds"
        total *= Decimal(_MICROSECONDS[last]) / Decimal(_MICROSECONDS[counts])
    return f"{found[1].strip('+')}{total:f}"


def clock_of(name: str, rule: FieldRule, head: Mapping[str, str]) -> Clock | None:
    """None for a field whose times are not counts."""
    counts = rule.counts or "seconds"
    if rule.start is None:
        return Clock(counts, dated=False, zone="") if rule.counts else None
    if rule.start.casefold() == EPOCH:
        return Clock(counts)
    key = name_key(rule.start)
    named = [text for at, text in head.items() if f".{name_key(at)}".endswith(f".{key}")]
    text = named[0] if len(named) == 1 else rule.start
    start = read_times(pa.array([text]), Convention("ymd", lambda _: None, list))[0].as_py()
    if not start or not (found := _START.fullmatch(start)):
        known = f" The file gives {', '.join(list(head)[:20])}." if head else ""
        raise InputError(
            f"fields.{name}.start is {text!r}, which is neither a time such as "
            f'"2026-03-14 08:00", nor "epoch", nor the name of one value in the file.{known}'
        )
    since = datetime.fromisoformat(found["day"] or "1970-01-01") - datetime(1970, 1, 1)
    seconds = since.total_seconds() + sum(
        float(part) * size
        for part, size in zip((found["clock"] or "0").split(":"), (3600, 60, 1), strict=False)
    )
    return Clock(counts, round(seconds * 1e6), bool(found["day"]), found["zone"])


def epoch_unit(cells: pa.Array) -> str | None:
    """What a column of epoch times counts, if a cell cannot be YYMMDDHHMM or YYYYMMDDHH."""
    stamp = r"^1(\d|9\d\d)(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d)?$"
    if (matches(cells, r"^1\d{9}(\.\d+)?$") & ~matches(cells, stamp)).any():
        return "seconds"
    return "milliseconds" if matches(cells, r"^1\d{12}$").any() else None
