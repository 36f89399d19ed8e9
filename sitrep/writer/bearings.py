"""Compass words for headings in degrees, and which fields reports read that way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitrep.table import Table
from sitrep.writer.forms import number

COMPASS = "compass point"
DIRECTION = re.compile(r"(?<![가-힣])(?:[북남][동서]?|[동서])(?=쪽| ?방향|방|진)")

_POINTS = ("북", "북동", "동", "남동", "남", "남서", "서", "북서")
# A latitude is a number of degrees too, but reports do not follow it around the compass.
_FEWEST_POINTS, _FEWEST_REPORTS, _LEAST_SHARE = 3, 5, 0.9


def compass_point(cell: str) -> str | None:
    degrees = number(cell)
    if degrees is None or not 0 <= degrees <= 360:
        return None
    return _POINTS[int((2 * degrees + 45) // 90) % 8]


def learn_bearings(reports: Iterable[tuple[Table, str]]) -> dict[str, tuple[str, ...]]:
    """For each report type, the fields whose compass point nearly always stands in the report."""
    seen: Counter[tuple[str, str]] = Counter()
    matched: dict[tuple[str, str], list[str]] = defaultdict(list)
    for table, text in reports:
        words = set(DIRECTION.findall(text))
        for field in table.fields if words else ():
            if points := set(filter(None, map(compass_point, table.column(field)))):
                seen[table.report_type, field] += 1
                matched[table.report_type, field] += sorted(points & words)[:1]
    bearings = defaultdict(list)
    for (report_type, field), count in seen.items():
        hits = matched[report_type, field]
        enough = max(_FEWEST_REPORTS, _LEAST_SHARE * count)
        if len(hits) >= enough and len(set(hits)) >= _FEWEST_POINTS:
            bearings[report_type].append(field)
    return {report_type: tuple(fields) for report_type, fields in bearings.items()}
