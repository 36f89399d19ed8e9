"""What a cell or an expression can be worth, and units of measure."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import NamedTuple

from sitrep.facts.language import LANGUAGES, SYMBOLS, language, merged

EXACT = Context(prec=80, rounding=ROUND_HALF_UP)
DAY = 86_400
LATITUDE, LONGITUDE = "latitude", "longitude"
NO_YEAR = 1  # that of a day which its cell gives with none
YEAR = re.compile("(?:1[5-9]|2[01])[0-9]{2}")


class Quantity(NamedTuple):
    """`unit` is a key of `sizes` in the symbols' file, LATITUDE, LONGITUDE, or "" if unknown."""

    number: Decimal
    unit: str = ""
    typed: str = ""


class Moment(NamedTuple):
    """A day, a time of day in seconds, or both."""

    day: date | None
    seconds: int | None
    typed: str = ""

    @property
    def instant(self) -> int:
        return (self.day.toordinal() * DAY if self.day else 0) + (self.seconds or 0)


Datum = Quantity | Moment | str | bool


@cache
def unit_spellings() -> Mapping[str, str]:
    tables = (language(code)["units"] for code in (SYMBOLS, *LANGUAGES))
    return {word: unit for table in tables for unit, words in table.items() for word in words}


@cache
def dimension(unit: str) -> str:
    if unit in (LATITUDE, LONGITUDE):
        return "degree"
    return merged("sizes")[unit][0] if unit else ""


def convert(quantity: Quantity, unit: str) -> Decimal | None:
    """Its number in `unit`. An unknown unit is taken to be the other one."""
    if unit == quantity.unit or not unit or not quantity.unit:
        return quantity.number
    if dimension(unit) != dimension(quantity.unit):
        return None
    if dimension(unit) == "degree":
        return quantity.number
    sizes = merged("sizes")
    return quantity.number * Decimal(sizes[quantity.unit][1]) / Decimal(sizes[unit][1])


def rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=EXACT)
