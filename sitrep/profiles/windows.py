"""How long a stretch of time one report should cover."""

import re
from datetime import date
from pathlib import Path
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.kinds import LOGS
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import read
from sitrep.reading.source import Source

_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 366 * 1440)
_SHORTEST_WANTED = 5
_MOST_REPORTS, _MOST_STRETCHES, _FEWEST_ROWS = 300, 16, 5
_MOST_ROWS = MAX_TABLE_ROWS // 2  # the next night's log may be busier


def choose_minutes(path: Path, source: Source) -> int:
    """The shortest window that gives few enough reports, each with something to tell."""
    entities, minutes, counts = _by_minute(path, source)
    chosen, tables = _MINUTES[0], len(counts)
    for length in _MINUTES if len(counts) else ():
        stretches, stretch = np.unique(minutes // length, return_inverse=True)
        table = np.unique(entities * len(stretches) + stretch, return_inverse=True)[1]
        sizes = np.bincount(table, counts)
        if sizes.max() > _MOST_ROWS:
            break
        if len(sizes) < tables or length <= _SHORTEST_WANTED:
            chosen, tables = length, len(sizes)
        is_few = len(sizes) <= max(_MOST_REPORTS, 2 * (entities.max() + 1))
        is_full = np.median(sizes) >= _FEWEST_ROWS and len(stretches) <= _MOST_STRETCHES
        if length >= _SHORTEST_WANTED and ((is_few and is_full) or len(stretches) == 1):
            break
    return chosen


def _by_minute(path: Path, source: Source) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many rows each entity has in each minute."""
    assert source.group is not None
    finest = source.model_copy(update={"group": source.group.model_copy(update={"minutes": 1})})
    found = [
        pc.value_counts(batch.rows["report_id"]) for batch in read(path, LOGS, finest).batches()
    ]
    counted = pa.concat_arrays(found)
    parts = pc.extract_regex(counted.field("values"), "^(?P<entity>(?s:.*)@)?(?P<start>[^@]*)$")
    entities, starts = (pc.dictionary_encode(parts.field(name)) for name in ("entity", "start"))
    minutes = np.array(list(map(_minute, starts.dictionary.to_pylist())), np.int64)
    return (
        entities.indices.to_numpy().astype(np.int64),
        minutes[starts.indices.to_numpy()],
        counted.field("counts").to_numpy(),
    )


def _minute(start: str) -> int:
    """Of a window's name: 600s, 13:00, 2016-01-12T13:00, or D+1T13:00 for a day with no date."""
    if re.fullmatch(r"-?\d+s", start):
        return int(start[:-1]) // 60
    day, _, clock = start.rpartition("T")
    try:
        days = date.fromisoformat(day).toordinal() - date(1970, 1, 1).toordinal()
    except ValueError:
        days = crc32(day.encode()) % 10_000  # the days need only differ
    return 1440 * days + 60 * int(clock[:2]) + int(clock[3:5])
