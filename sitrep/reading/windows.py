"""Gives each row of a grouped log its table, by entity and time window, and its moment."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.data import DAY
from sitrep.interface.errors import InputError
from sitrep.reading.columns import Columns
from sitrep.reading.sieve import Sieve
from sitrep.reading.strings import as_mask, byte_lengths, matches
from sitrep.reading.values import FieldReader

_MOMENT = (
    r"^(?P<day>\d{4}-\d\d-\d\d)? ?(?:(?P<hours>\d\d):(?P<minutes>\d\d)(?::(?P<seconds>[\d.]+))?)?"
    r"(?:Z|(?P<sign>[-+])(?P<zone_hours>\d\d):(?P<zone_minutes>\d\d))?$"
)
_NO_TIME_OF_DAY = 2 * DAY  # moments within the first day are taken to wrap round at midnight


class Grouper:
    def __init__(self, columns: Columns, readers: Mapping[str, FieldReader]) -> None:
        assert columns.group is not None
        self._group, self._time, self._day = columns.group, columns.time or "", columns.day
        self._readers = readers
        # A column of times that nobody asked for only orders the rows, and refuses nothing.
        self._strict = bool(columns.group.time)

    def __call__(
        self, cells: Mapping[str, pa.Array], values: Mapping[str, pa.Array], sieve: Sieve
    ) -> tuple[pa.Array, np.ndarray | None]:
        """Each row's report id, such as 235070762@2016-01-12T13:00, and its moment."""
        if unnamed := [byte_lengths(cells[name]) == 0 for name in self._group.by]:
            reason = f"{', '.join(self._group.by)}: empty, so the row belongs to no table"
            sieve.reject(np.logical_and.reduce(unnamed), reason)
        parts, moments = _entities([values[name] for name in self._group.by]), None
        if self._strict:
            windows, moments = self._windows(cells, sieve)
            reader, given = self._readers[self._time], cells[self._time]
            sieve.reject(
                as_mask(windows.is_null()), lambda i: reader.why_unread(given[i].as_py(), "time")
            )
            parts.append(windows)
        elif self._time:
            with suppress(InputError):
                moments = self._windows(cells, sieve)[1]
        return pc.binary_join_element_wise(*parts, "@"), moments

    def _windows(self, cells: Mapping[str, pa.Array], sieve: Sieve) -> tuple[pa.Array, np.ndarray]:
        reader, given = self._readers[self._time], sieve.of_records(cells[self._time])
        minutes = self._group.minutes
        if reader.read_as == "number":
            seconds = _counted(reader.read(given, sieve.lines))
            return _second_windows(seconds, minutes), seconds + _NO_TIME_OF_DAY
        times = reader.times(given, sieve.lines, self._strict).fill_null("")
        if not self._day:
            moments, dated = _instants(times)
            return _clock_windows(moments, dated, minutes), moments

        days, bare = sieve.of_records(cells[self._day]), matches(times, r"^\d\d:")
        if self._strict:
            reason = f"{self._day}: empty, so the day of its {self._time} is not known"
            sieve.reject(bare & (byte_lengths(days) == 0), reason)
        dates = self._readers[self._day].days(days, sieve.lines).fill_null("")
        whole = pc.if_else(bare, pc.binary_join_element_wise(dates, times, " "), times)
        moments, dated = _instants(whole)
        windows = _clock_windows(moments, dated, minutes)
        if not self._strict:
            moments[~dated] = np.nan
        # A day such as D+1 or 3월 14일 is no date, but it still parts the tables.
        labelled = pc.binary_join_element_wise(days, windows, "T")
        return pc.if_else(dated, windows, labelled), moments


def _entities(columns: list[pa.Array]) -> list[pa.Array]:
    """Several columns become one, joined by a slash."""
    if len(columns) < 2:
        return columns
    escaped = (pc.replace_substring_regex(cells, r"[/\\]", r"\\\0") for cells in columns)
    return [pc.binary_join_element_wise(*escaped, "/")]


def _instants(times: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each ISO time in seconds, and whether it has a date. They count from 1970 in UTC, or else
    from midnight. NaN is no time."""
    encoded = times.dictionary_encode()
    parts = pc.extract_regex(encoded.dictionary, _MOMENT)

    def number(name: str) -> np.ndarray:
        texts = parts.field(name)
        return as_mask(pc.if_else(pc.equal(texts, ""), "0", texts).cast(pa.float64()))

    dated = byte_lengths(parts.field("day")) > 0
    days = pc.if_else(dated, parts.field("day"), "1970-01-01").cast(pa.date32()).cast(pa.int32())
    sign = np.where(as_mask(pc.equal(parts.field("sign"), "-")), -1, 1)
    zone = sign * (60 * number("zone_hours") + number("zone_minutes"))
    minutes = 1440.0 * as_mask(days) + 60 * number("hours") + number("minutes") - zone
    seconds = 60 * minutes + number("seconds")
    seconds[~dated & (byte_lengths(parts.field("hours")) == 0)] = np.nan
    indices = encoded.indices.to_numpy()
    return seconds[indices], dated[indices]


def _clock_windows(seconds: np.ndarray, dated: np.ndarray, minutes: int) -> pa.Array:
    """Where the window of each instant starts, such as 2016-01-12T13:00; null for NaN."""
    known = ~np.isnan(seconds)
    starts = (np.where(known, seconds, 0) // (60 * minutes)).astype(np.int64) * minutes
    distinct, places = np.unique(starts, return_inverse=True)
    texts = pa.array(np.datetime_as_string(distinct.astype("datetime64[m]")), pa.string())
    indices = pa.array(places, mask=~known)
    return pc.if_else(dated, texts.take(indices), pc.utf8_slice_codeunits(texts, -5).take(indices))


def _counted(numbers: pa.Array) -> np.ndarray:
    usable = pc.match_substring_regex(numbers, r"^-?\d{1,15}(\.|$)")
    return as_mask(pc.if_else(usable, numbers, None).cast(pa.float64()))


def _second_windows(seconds: np.ndarray, minutes: int) -> pa.Array:
    """Where the window of each count of seconds starts, such as 600s; null for NaN."""
    starts = pa.array(np.floor(seconds / (60 * minutes)) * (60 * minutes), from_pandas=True)
    return pc.binary_join_element_wise(starts.cast(pa.int64()).cast(pa.string()), "s", "")
