"""Reads a declared time in any usual spelling, with or without a date."""

from __future__ import annotations

import re
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.convention import Convention
from sitrep.reading.dates import DECLARED_DATE, WEEKDAY, iso_dates
from sitrep.reading.strings import change_where, map_distinct, matches

_PARTS = rf"^(?:(?P<date>{DECLARED_DATE}){WEEKDAY}(?:,? +|T|_|$))?(?P<clock>(?s:.*))$"
_CLOCK_24 = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?Z?"
_PLAIN = rf"^(\d{{4}}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8]) )?{_CLOCK_24}$"
_SPELLINGS = [
    re.compile(
        rf"(?P<before>오전|오후|AM|PM)? ?{clock} ?(?P<after>[AP]\.?M\.?)? ?"
        r"(?P<zone>Z|UTC|GMT|KST|[-+](?:0\d|1[0-4])(?::?[0-5]\d)?)?",
        re.ASCII,
    )
    for clock in (
        r"(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))?",
        r"(?P<h>\d\d?)(?P<m>\d\d)시?(?P<s>)",
        r"(?P<h>\d\d)(?P<m>\d\d)(?P<s>\d\d(?:\.\d+)?)",
        r"(?P<h>\d\d?) ?시(?: ?(?P<m>\d\d?) ?분)?(?: ?(?P<s>\d\d?) ?초)?",
        r"(?P<h>)(?P<m>\d\d?):(?P<s>\d\d\.\d+)",
        r"(?P<h>\d\d?)(?= ?[AP])(?P<m>)(?P<s>)",
    )
]
# A date-time group: day, time, zone letter, month and year, as in 140801ZMAR26.
_GROUP = r"(?i)^(\d\d) ?(\d\d)(\d\d)(\d\d)? ?([A-IK-Z]?) ?([A-Z]{3}) ?(\d\d|\d{4})$"
_ZONE_LETTERS = "YXWVUTSRQPONZABCDEFGHIKLM"  # from 12 hours behind UTC to 12 ahead
PAST_MIDNIGHT = re.compile(r"(?:^|[ T])(?:2[4-9]|3\d):?[0-5]\d(?::?[0-5]\d)?$")
_ZONES = {"Z": "Z", "UTC": "Z", "GMT": "Z", "KST": "+09:00"}


def read_times(column: pa.Array, order: Convention) -> pa.Array:
    """Each cell as 07:30 or 2026-03-14 07:30:15.2+09:00, as precise as it was; else null."""

    def read(cells: pa.Array) -> pa.Array:
        cells = pc.replace_substring_regex(cells, r"^(\d{8})(\d{4}|\d{6})(Z?)$", r"\1T\2\3")
        cells = change_where(cells, matches(cells, _GROUP), lambda c: map_distinct(c, _ungrouped))
        parts = pc.extract_regex(cells, _PARTS)
        dates = iso_dates(parts.field("date"), order, declared=True)
        clocks = map_distinct(parts.field("clock"), _clock)
        return pc.ascii_trim(pc.binary_join_element_wise(dates, clocks, " "), " ")

    return change_where(column, ~matches(column, _PLAIN), read)


def _ungrouped(text: str) -> str:
    """A date-time group in a spelling that the other patterns read."""
    if not (found := re.match(_GROUP, text.upper(), re.ASCII)):
        return text
    day, hour, minute, second, letter, month, year = found.groups()
    ahead = _ZONE_LETTERS.index(letter or "Z") - 12
    zone = f"{ahead:+03}:00" if ahead else letter
    century = "" if len(year) == 4 else "20" if year < "69" else "19"
    clock = ":".join(filter(None, (hour, minute, second)))
    return f"{day} {month} {century}{year} {clock}{zone}"


def _clock(text: str) -> str | None:
    if not text:
        return text
    text = normalize("NFKC", text).upper()
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return None
    hour, minute = int(found["h"] or 0), int(found["m"] or 0)
    second, _, fraction = (found["s"] or "").replace(",", ".").partition(".")
    if half := found["before"] or found["after"]:
        afternoon = half.startswith(("오후", "P"))
        if hour > 12 and not afternoon:
            return None
        hour = hour if hour > 12 else hour % 12 + 12 * afternoon
    end_of_day = (hour, minute) == (24, 0) and not (second + fraction).strip("0")
    if (hour > 23 and not end_of_day) or minute > 59 or int(second or 0) > 59:
        return None
    seconds = (f":{second:0>2}" if second else "") + (f".{fraction}" if fraction else "")
    return f"{hour:02}:{minute:02}{seconds}{_zone(found['zone'])}"


def _zone(text: str | None) -> str:
    if not text:
        return ""
    return _ZONES.get(text) or f"{text[:3]}:{text[3:].lstrip(':') or '00'}"
