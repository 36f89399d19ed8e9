"""Whether a value in prose agrees with a datum, within the tolerance that the prose states."""

from decimal import Decimal

from sitrep.facts.data import DAY, NO_YEAR, Datum, Moment, Quantity, convert
from sitrep.facts.scanner import Mention

BOUNDS = {"at_least": ">=", "over": ">", "at_most": "<=", "under": "<"}
HALF_POINT = Decimal("22.5")

# "About 40" reaches half way to 30 and 50, but no further than this share of the number.
_LOOSEST, _TIGHTEST = Decimal("0.15"), Decimal("0.02")
_MINUTE = Decimal(60)
_SIXTIETHS_ERROR = Decimal("1e-20")  # a second of arc has no exact decimal
_ABOUT_SECONDS = {3600: 1800, 60: 300, 1: 30}


def agrees(mention: Mention, datum: Datum | None) -> bool:
    if isinstance(datum, Moment):
        return _same_moment(mention, datum)
    if isinstance(datum, Quantity) and is_year(mention):
        return not datum.unit and datum.number == mention.dates[0][0]
    if not isinstance(datum, Quantity) or mention.number is None:
        return False
    if mention.kind == "direction":
        return turn(mention.number, datum.number) <= HALF_POINT
    if mention.kind in ("time", "date", "weekday"):
        return False
    if mention.kind == "duration" and not datum.unit:
        return any(agrees(mention, datum._replace(unit=unit)) for unit in ("h", "min"))
    if (actual := convert(datum, mention.unit)) is None:
        return False
    if mention.kind == "position":
        actual = abs(actual) if mention.unit == "deg" else actual
        beyond = abs(actual) - abs(mention.number)  # minutes and seconds are often cut, not rounded
        is_cut = mention.step.as_tuple().digits != (1,) and 0 <= beyond < mention.step
        is_near = 2 * abs(beyond) <= mention.step + _SIXTIETHS_ERROR
        return actual * mention.number >= 0 and (is_cut or is_near)
    return _is_within(mention, mention.number, actual)


def is_year(mention: Mention) -> bool:
    return mention.kind == "date" and mention.dates[0][1:] == (None, None)


def tells(said: tuple[int | None, ...], given: tuple[int | None, ...]) -> bool:
    """Whether one date has all the parts of another."""
    return all(own in (None, part) for own, part in zip(said, given, strict=True))


def turn(one: Decimal, other: Decimal) -> Decimal:
    """The smaller angle between two headings."""
    apart = abs(one - other) % 360
    return min(apart, 360 - apart)


def _is_within(mention: Mention, stated: Decimal, actual: Decimal) -> bool:
    if not mention.hedge:
        # 2시간 is no true account of 95 minutes, though 2km is one of 1,950 m.
        slack = min(mention.step, _MINUTE) if mention.kind == "duration" else mention.step
        return 2 * abs(actual - stated) <= slack
    place = max(mention.step, Decimal(1).scaleb(int(stated.normalize().as_tuple().exponent)))
    slack = max(mention.step / 2, min(place / 2, _LOOSEST * abs(stated)), _TIGHTEST * abs(stated))
    return {
        "about": abs(actual - stated) <= slack,
        "nearly": stated - slack <= actual <= stated,
        "odd": stated <= actual < stated + place,
        "at_least": actual >= stated,
        "over": actual > stated,
        "at_most": actual <= stated,
        "under": actual < stated,
    }[mention.hedge]


def _same_moment(mention: Mention, moment: Moment) -> bool:
    day = moment.day
    if mention.kind == "weekday":
        return day is not None and day.year != NO_YEAR and day.weekday() == mention.number
    if mention.kind == "date":
        actual = (day.year, day.month, day.day) if day else None
        if day and day.year == NO_YEAR and not is_year(mention):
            actual = (mention.dates[0][0] or NO_YEAR, day.month, day.day)
        if not actual or not any(tells(one, actual) for one in mention.dates):
            return False
        if mention.number is None:
            return True
    elif mention.kind != "time":
        return False
    if moment.seconds is None or mention.number is None:
        return False
    cycle = DAY // 2 if mention.either_half and mention.number < DAY // 2 + 3600 else DAY
    late = (moment.seconds - int(mention.number)) % cycle
    if mention.hedge:
        return min(late, cycle - late) <= _ABOUT_SECONDS[int(mention.step)]
    return late < min(mention.step, _MINUTE)
