"""The other ways in which a report may spell a cell: rounded, reformatted, or in part."""

import re
from collections.abc import Iterator, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

# A run that must be in a cell to be trusted: an identifier such as K-21, or a number.
VALUE = re.compile(
    r"(?<![A-Za-z])(?P<identifier>(?:[A-Z][A-Za-z]*-)*[A-Za-z]+\d[A-Za-z\d]*(?:-[A-Z\d]+)*"
    r"|(?:[A-Z][A-Za-z]*-)+\d[A-Za-z\d]*(?:-[A-Z\d]+)*)"
    r"|(?:(?<![^\s(:=~])-)?\d+(?:,\d{3}(?!\d))*(?:[.:]\d+)*"
)
EXACT = Context(prec=80, rounding=ROUND_HALF_UP)

_NUMBER = re.compile(r"-?(?:[0-9]{1,30}|[0-9]{1,3}(?:,[0-9]{3}){1,9})(?:\.[0-9]{1,30})?")
_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})(?:[ T](.+))?")
_TIME = re.compile(r"([01][0-9]|2[0-3]|[0-9](?=:)):?([0-5][0-9])(?::([0-5][0-9])(?:\.[0-9]+)?)?Z?")
_MOST_PARTS = 12


def number(cell: str) -> Decimal | None:
    return Decimal(cell.replace(",", "")) if _NUMBER.fullmatch(cell) else None


@lru_cache(maxsize=1 << 16)
def forms(cell: str) -> Mapping[str, str]:
    """Each spelling of a cell by the name of its form; "" names the cell as typed."""
    found = {"": cell}
    date = _DATE.fullmatch(cell)
    time = _TIME.fullmatch((date[4] or "") if date else cell)
    if date:
        found.update(_date_forms(*date.groups()[:3]))
    if time:
        found.update(_time_forms(*time.groups()))
    if (amount := number(cell)) is not None:
        found.update(_number_forms(amount))
    elif not date and not time:
        found["lower case"] = cell.lower()
        found.update(_parts(cell))
    return found


def _number_forms(amount: Decimal) -> Iterator[tuple[str, str]]:
    yield "plain number", f"{amount:f}"
    yield "thousands marks", f"{amount:,f}"
    for places in range(7):
        rounded = amount.quantize(Decimal(10) ** -places, context=EXACT)
        if rounded.compare_total_mag(amount) and len(f"{rounded:f}") > len(f"{amount:f}"):
            return
        yield f"rounded to {places} decimals", f"{rounded:f}"
        yield f"rounded to {places} decimals with thousands marks", f"{rounded:,f}"


def _date_forms(year: str, month: str, day: str) -> Iterator[tuple[str, str]]:
    parts = {"YYYY": year, "MM": month, "M": str(int(month)), "DD": day, "D": str(int(day))}
    for layout in (
        "YYYY-MM-DD", "YYYY년 M월 D일", "YYYY년 MM월 DD일", "YYYY. M. D.", "YYYY.MM.DD",
        "M월 D일", "MM월 DD일", "M월D일", "YYYY", "M월", "D일",
    ):  # fmt: skip
        yield f"date as {layout}", re.sub("[YMD]+", lambda name: parts[name[0]], layout)


def _time_forms(hour: str, minute: str, second: str | None) -> Iterator[tuple[str, str]]:
    parts = {"hh": hour.zfill(2), "h": str(int(hour)), "mm": minute, "m": str(int(minute))}
    layouts = ["hhmm", "hh:mm", "hh시 mm분", "h시 mm분", "h시 m분", "hh시mm분"]
    if minute == "00":
        layouts += ["hh시", "h시"]
    if second:
        parts["ss"] = second
        layouts += ["hh:mm:ss", "hh시 mm분 ss초"]
    for layout in layouts:
        yield f"time as {layout}", re.sub("h+|m+|s+", lambda name: parts[name[0]], layout)


def _parts(cell: str) -> Iterator[tuple[str, str]]:
    """The numbers and identifiers inside a longer cell.

    One that runs into Hangul keeps it, so that the 1 of 1대대 vouches for no count of 1.
    """
    for index, match in enumerate(VALUE.finditer(cell), start=1):
        hangul = re.match("[가-힣]*", cell[match.end() :])
        suffix = hangul[0] if hangul and not match["identifier"] else ""
        yield f"part {index}", match[0] + suffix
        if unit := re.match("[A-Za-z]+", cell[match.end() :]):
            yield f"part {index} with its letters", match[0] + unit[0]
        if index == _MOST_PARTS:
            return
