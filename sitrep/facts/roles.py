"""A column's role and unit, from its header and its cells."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, lru_cache
from itertools import islice
from statistics import mode
from typing import NamedTuple

from sitrep.facts.cells import is_blank, read_moment, read_quantity, read_serial
from sitrep.facts.data import LATITUDE, LONGITUDE, YEAR, dimension, unit_spellings
from sitrep.facts.language import LANGUAGES, language, merged, pattern
from sitrep.facts.numerals import read_numeral

ROLES = ("number", "time", "date", "year", LATITUDE, LONGITUDE, "heading", "name", "category")
MOMENT = "moment"
TEXTS = ("name", "category")

_FIGURE = re.compile(r"[\d\s.,eE+-]+")
_SAMPLE = 24
_MOST_STRAYS = 0.2


class Role(NamedTuple):
    """`dimension` may be known where the unit is not: a speed in knots or in km/h."""

    kind: str
    unit: str = ""
    dimension: str = ""


YEARS = Role("number", "", "year")  # a number to expressions, and a date to reports


class Header(NamedTuple):
    """`words` is the header without its unit. `says` are the roles that its words suggest."""

    words: str
    unit: str
    counters: frozenset[str]
    says: frozenset[str]
    measures: frozenset[int]


@cache
def measures() -> list[tuple[re.Pattern[str], str]]:
    """Each set of words for one measure, with its dimension. All languages list them alike."""
    together = zip(*(language(code)["measures"] for code in LANGUAGES), strict=True)
    return [
        (re.compile("|".join(m["words"] for m in own)), own[0]["dimension"]) for own in together
    ]


@lru_cache(maxsize=4096)
def read_header(field: str) -> Header:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", field).strip()
    last = re.search(r"(?:^|[ (\[])([^ ()\[\]]+)[)\]]?$", spaced)
    word = last[1] if last else ""
    unit = unit_spellings().get(word) or unit_spellings().get(word.lower(), "")
    if word == spaced and len(word) < 3 and word != "%":
        unit = ""  # a column named t or 시간 is no number of tonnes or hours
    counted = word[-1:] if pattern("scaled").search(field) else word  # 억원
    counters = {counted} & merged("counters").keys()
    words = spaced[: last.start()].strip() or spaced if last and (unit or counters) else spaced
    counters |= {name for name, of in merged("counters").items() if of and re.search(of, words)}
    says = {key for key in merged("headers") if pattern(key, "headers").search(words)}
    is_timed = not unit and bool(says & {"time", "date"})
    own = {
        index
        for index, (one, of) in enumerate(measures())
        if one.search(words) and (is_timed or of != MOMENT)
    }
    return Header(words, unit, frozenset(counters), frozenset(says), frozenset(own))


def scale_of(field: str) -> Decimal | None:
    """What one of its cells stands for, under a header such as 피해액(백만원)."""
    word = pattern("scaled").search(field)
    return read_numeral(f"1 {word[word.lastindex or 0]}".lower())[0] if word else None


def named_role(setting: str) -> Role | None:
    """A role as the settings give it: its name, or for a number its unit."""
    if unit := setting if setting in merged("sizes") else unit_spellings().get(setting):
        return Role("number", unit, dimension(unit))
    if setting in (LATITUDE, LONGITUDE, "heading"):
        return Role(setting, "deg" if setting == "heading" else setting, "degree")
    if setting == "year":
        return YEARS
    return Role(setting) if setting in ROLES else None


def infer_role(field: str, cells: Sequence[str]) -> Role:
    return _inferred(field, tuple(islice(filter(None, cells), _SAMPLE)))


@lru_cache(maxsize=1 << 14)
def _inferred(field: str, cells: tuple[str, ...]) -> Role:
    header = read_header(field)
    filled = [cell for cell in cells if not is_blank(cell)]
    enough = max(1, (1 - _MOST_STRAYS) * len(filled))
    if "year" in header.says and sum(bool(YEAR.fullmatch(cell)) for cell in filled) >= enough:
        return YEARS
    padded = all(len(cell) == 4 for cell in filled) and any(cell[0] == "0" for cell in filled)
    bare = "name" not in header.says and not header.unit and ("time" in header.says or padded)
    moments = [own for cell in filled if (own := read_moment(cell, bare))]
    if "date" in header.says and not header.unit:
        moments += filter(None, map(read_serial, filled))
    if len(moments) >= enough:
        return Role("time" if any(own.seconds is not None for own in moments) else "date")
    amounts = list(filter(None, map(read_quantity, filled)))
    # Under a unit, cells that cannot be read are still numbers, and so are missing.
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in filled) if header.unit else 0
    is_numeric = len(amounts) >= enough or 2 * figures > len(filled)
    if filled and (not is_numeric or "name" in header.says):
        return Role("name" if len(set(filled)) == len(filled) else "category")
    unit = header.unit or mode([one.unit for one in amounts] or [""])
    for kind in (LATITUDE, LONGITUDE, "heading"):
        if unit == kind or (kind in header.says and unit in ("", "deg")):
            return named_role(kind) or Role(kind)
    if not unit and "share" in header.says:
        return Role("number", "", "share")
    implied = (measures()[index][1] for index in header.measures)
    return Role(
        "number",
        unit,
        dimension(unit) or next((one for one in implied if one not in ("", MOMENT)), ""),
    )
