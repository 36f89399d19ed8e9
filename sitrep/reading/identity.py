"""Makes the report_id of a log that has none: from a row's content, or its entity and window."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.strings import map_distinct

_EPOCH = datetime(1970, 1, 1)
_MOMENT = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)? ?(?P<clock>\d\d:\d\d)?(?P<zone>Z|[-+].+)?")


class ContentIds:
    """Ids for one pass over one file. The second of two equal rows gets -2, and so on."""

    def __init__(self) -> None:
        self._seen = np.empty(0, np.uint64)  # sorted; a set would take ten times the memory

    def __call__(self, columns: Mapping[str, pa.Array]) -> pa.Array:
        # Neither the order of columns nor an empty cell changes an id.
        parts = [
            pc.if_else(pc.equal(cells, ""), "", pc.binary_join_element_wise(name, cells, "", "\0"))
            for name, cells in sorted(columns.items())
        ]
        rows = pc.binary_join_element_wise(*parts, "").cast(pa.binary())
        digests = b"".join([blake2b(row, digest_size=8).digest() for row in rows.to_pylist()])
        hexes = pa.array(np.frombuffer(digests.hex().encode(), "S16")).cast(pa.string())
        copies = self._count(np.frombuffer(digests, np.uint64))
        suffixes = pa.array(copies, mask=copies == 1).cast(pa.string())
        # The prefix keeps a spreadsheet from taking an id such as 12e3... for a number.
        return pc.binary_join_element_wise("row", hexes, suffixes, "-", null_handling="skip")

    def _count(self, hashes: np.ndarray) -> np.ndarray:
        """For each hash, how often it has been seen up to and including this time."""
        order = np.argsort(hashes, kind="stable")
        ordered = hashes[order]
        places = np.searchsorted(self._seen, ordered, "right")
        earlier = places - np.searchsorted(self._seen, ordered)
        copies = np.empty(len(hashes), np.int64)
        copies[order] = earlier + np.arange(len(hashes)) - np.searchsorted(ordered, ordered) + 1
        self._seen = np.insert(self._seen, places, ordered)
        return copies


def group_ids(entities: Sequence[pa.Array], windows: pa.Array | None) -> pa.Array:
    """Such as 235070762@2016-01-12T13:00. Several entity columns are joined by a slash."""
    if len(entities) > 1:
        escaped = (pc.replace_substring_regex(cells, r"[/\\]", r"\\\0") for cells in entities)
        entities = [pc.binary_join_element_wise(*escaped, "/")]
    return pc.binary_join_element_wise(*entities, *([] if windows is None else [windows]), "@")


def clock_windows(times: pa.Array, minutes: int) -> pa.Array:
    """Where the window of each ISO time starts. A time with a zone is counted in UTC."""

    def start(text: str) -> str | None:
        found = _MOMENT.fullmatch(text)
        if not text or found is None:
            return None
        since = datetime.fromisoformat(found["day"] or "1970-01-01") - _EPOCH
        since += _span(found["clock"] or "00:00")
        if (zone := found["zone"]) and zone != "Z":
            since -= _span(zone[1:]) * int(f"{zone[0]}1")
        try:
            moment = _EPOCH + since - since % timedelta(minutes=minutes)
        except OverflowError:
            return None
        return moment.isoformat(timespec="minutes")[0 if found["day"] else -5 :]

    return map_distinct(pc.replace_substring_regex(times, r"(\d\d:\d\d):[\d.]+", r"\1"), start)


def _span(clock: str) -> timedelta:
    return timedelta(hours=int(clock[:2]), minutes=int(clock[3:]))


def second_windows(seconds: pa.Array, minutes: int) -> pa.Array:
    """Where the window of each count of seconds starts, such as 600s."""
    usable = pc.match_substring_regex(seconds, r"^-?\d{1,15}(\.|$)")
    numbers = pc.if_else(usable, seconds, None).cast(pa.float64())
    index = pc.floor(pc.divide(numbers, 60.0 * minutes)).cast(pa.int64())
    return pc.binary_join_element_wise(pc.multiply(index, 60 * minutes).cast(pa.string()), "s", "")
