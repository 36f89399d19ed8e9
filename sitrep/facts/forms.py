"""Forms: the ways to write a datum. A form is steps joined by `|`, such as `in km | unsigned`."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache

from sitrep.facts.cells import read_moment
from sitrep.facts.data import (
    LATITUDE,
    NO_YEAR,
    YEAR,
    Datum,
    Moment,
    Quantity,
    convert,
    dimension,
    rounded,
    unit_spellings,
)
from sitrep.facts.language import LANGUAGES, language, merged
from sitrep.facts.numerals import in_groups, in_words, plain_number
from sitrep.facts.scanner import Mention

# An identifier such as K-21, or a run of digits.
CODE = re.compile(
    r"(?<![A-Za-z])(?P<identifier>(?:[A-Z][A-Za-z]*-)*[A-Za-z]+\d[A-Za-z\d]*(?:-[A-Z\d]+)*"
    r"|(?:[A-Z][A-Za-z]*-)+\d[A-Za-z\d]*(?:-[A-Z\d]+)*)"
    r"|(?:(?<![^\s(:=~])-)?\d+(?:,\d{3}(?!\d))*(?:[.:]\d+)*"
)
_MOMENT_TOKEN = re.compile("MON|WWWW|M{1,4}|YYYY|YY|DD?|hh?|kk?|mm?|ss|AA?|aa|W|o")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_CODES = "|".join(LANGUAGES)

Step = Callable[..., Datum | None]


def spell(datum: Datum | None, form: str = "") -> str | None:
    """None where the datum has no such form."""
    for step, arguments in _steps(form) or ():
        datum = None if datum is None else step(datum, *arguments)
    return None if datum is None or _steps(form) is None else plain(datum) or None


def is_form(form: str) -> bool:
    return _steps(form) is not None


def plain(datum: Datum) -> str:
    """A cell as typed; a computed number with at most two decimals."""
    if isinstance(datum, Quantity):
        if datum.typed or datum.number.as_tuple().exponent in (0, -1, -2):
            return datum.typed or f"{datum.number:f}"
        return f"{rounded(datum.number, 2).normalize():f}"
    if isinstance(datum, Moment):
        return datum.typed
    return str(datum).lower() if isinstance(datum, bool) else datum


def forms_like(mention: Mention, datum: Datum) -> Iterator[str]:
    """The forms that write a datum in the manner, and in the unit, of a mention."""
    converts = isinstance(datum, Quantity) and datum.unit and mention.kind == "number"
    if (
        converts
        and isinstance(datum, Quantity)
        and mention.unit not in ("", "deg", "ratio", datum.unit)
    ):
        yield from (
            f"in {mention.unit} | {form}" for form in mention.forms if "plain" not in form and form
        )
    else:
        yield from mention.forms
        yield ""


def respell(mention: Mention, datum: Datum) -> str:
    """What the mention should have said."""
    forms = list(forms_like(mention, datum))
    if isinstance(datum, Quantity) and (mention.hedge or not datum.typed or forms[-1]):
        number = convert(datum, mention.unit) or Decimal(0)
        is_whole = number == int(number)
        forms.sort(key=lambda form: not is_whole and "rounded" not in form)
    if mention.unit == "ratio" and forms[0].startswith("fraction") and isinstance(datum, Quantity):
        return spell(datum, forms[0]) or f"{spell(datum, 'in % | rounded to 0 decimals')}%"
    return next(filter(None, (spell(datum, form) for form in forms)), plain(datum))


def _quantity(datum: Datum) -> Quantity | None:
    if isinstance(datum, Quantity):
        return datum
    number = plain_number(plain(datum))
    return None if number is None else Quantity(number, "", plain(datum))


def _numeric(step: Step) -> Step:
    return lambda datum, *more: step(own, *more) if (own := _quantity(datum)) else None


def _in_unit(quantity: Quantity, name: str) -> Datum | None:
    unit = name if name in merged("sizes") else unit_spellings()[name]
    number = convert(quantity, unit) if quantity.unit else None
    return None if number is None else Quantity(number, unit)


def _digits(quantity: Quantity, places: str | None = None, marks: str | None = None) -> str:
    number = quantity.number if quantity.typed else Decimal(plain(quantity))
    # A cell with fewer decimals than that needs no rounding.
    if places and (not quantity.typed or -int(number.as_tuple().exponent) > int(places)):
        number = rounded(quantity.number, int(places))
    return f"{number:,f}" if marks else f"{number:f}"


def _briefly(quantity: Quantity) -> str:
    """Whole from 100 on, one decimal from 1 on, and below that two digits."""
    size = quantity.number.adjusted()
    places = 0 if size >= 2 else 1 if size >= 0 else min(1 - size, 12)
    text = f"{rounded(quantity.number, places) + 0:,f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _compass(quantity: Quantity, which: str, code: str | None) -> str | None:
    words = language(code or LANGUAGES[0])["spelling"].get(f"{which}s")
    if not words or not 0 <= quantity.number <= 360:
        return None
    return words[int((2 * quantity.number + 45) // 90) % 8]


def _hemisphere(quantity: Quantity) -> str | None:
    words = language(LANGUAGES[0])["spelling"]["hemispheres"].get(quantity.unit)
    return words[quantity.number < 0] if words else None


def _sexagesimal(seconds: Decimal, layout: str, letters: str) -> str:
    """`letters` name the whole part, its sixtieths, and theirs. The layout's last is rounded."""
    token = re.compile(rf"([{letters}])\1*(?:\.\1+)?")
    sizes = dict(zip(letters, (3600, 60, 1), strict=True))
    used = {found[1]: len(found[0].partition(".")[2]) for found in token.finditer(layout)}
    order = sorted(used, key=letters.index)
    parts = {}
    if order:
        rest = rounded(seconds / sizes[order[-1]], used[order[-1]]) * sizes[order[-1]]
        for letter in order[:-1]:
            parts[letter], rest = divmod(rest, sizes[letter])
        parts[order[-1]] = rest / sizes[order[-1]]

    def fill(text: str) -> str:
        return token.sub(lambda t: f"{parts[t[1]]:0{len(t[0])}.{used[t[1]]}f}", text)

    def kept(optional: re.Match[str]) -> str:
        return optional[1] if any(parts[t[1]] for t in token.finditer(optional[1])) else ""

    return fill(_OPTIONAL.sub(kept, layout)).strip()


def _position(quantity: Quantity, layout: str) -> str | None:
    if abs(quantity.number) > (90 if quantity.unit == LATITUDE else 180):
        return None
    side = ("NS" if quantity.unit == LATITUDE else "EW")[quantity.number < 0]
    return _sexagesimal(3600 * abs(quantity.number), layout, "DMS").replace("H", side)


def _duration(quantity: Quantity, layout: str) -> str | None:
    if dimension(quantity.unit) != "time" or (seconds := convert(quantity, "s")) is None:
        return None
    is_exact = "S" in layout or seconds % (60 if "M" in layout else 3600) == 0
    return _sexagesimal(seconds, layout, "HMS") if is_exact and seconds >= 0 else None


def _moment(datum: Datum, layout: str) -> str | None:
    if isinstance(datum, Quantity) and _MOMENT_TOKEN.findall(layout) == ["YYYY"]:
        return layout.replace("YYYY", datum.typed) if YEAR.fullmatch(datum.typed) else None
    if not (moment := datum if isinstance(datum, Moment) else read_moment(plain(datum), True)):
        return None
    parts = _moment_parts(moment)
    layout = _OPTIONAL.sub(lambda own: own[1] * (parts.get("mm") != "00"), layout)
    tokens = set(_MOMENT_TOKEN.findall(layout))
    drops_minutes = tokens & {"h", "hh", "k", "kk"} and not tokens & {"m", "mm"}
    if not tokens <= parts.keys() or (drops_minutes and parts["mm"] != "00"):
        return None
    return _MOMENT_TOKEN.sub(lambda token: parts[token[0]], layout)


def _moment_parts(moment: Moment) -> Mapping[str, str]:
    names = merged("names")
    parts: dict[str, str] = {}
    numbers: dict[str, int] = {}
    if day := moment.day:
        month, last = names["MMMM"][day.month - 1], day.day % 10
        numbers |= {"M": day.month, "D": day.day}
        parts |= {"MMMM": month, "MMM": month[:3], "MON": month[:3].upper()}
        if day.year != NO_YEAR:
            parts |= {"YYYY": f"{day.year}", "YY": f"{day.year % 100:02}"}
            parts |= {token: names[token][day.weekday()] for token in ("W", "WWWW")}
        parts["o"] = names["o"][last if last < 4 and day.day // 10 != 1 else 0]
    if moment.seconds is not None:
        hour, minute = divmod(moment.seconds // 60, 60)
        numbers |= {"h": hour, "k": (hour - 1) % 12 + 1, "m": minute, "s": moment.seconds % 60}
        parts |= {token: names[token][hour % 24 >= 12] for token in ("A", "AA", "aa")}
    return parts | {t * w: f"{n:0{w}}" for t, n in numbers.items() for w in (1, 2)}


def _part(datum: Datum, index: str, letters: str | None) -> str | None:
    """One that runs into Hangul keeps it, so that the 1 of 1대대 is no count of 1."""
    cell = plain(datum)
    for match in list(CODE.finditer(cell))[int(index) - 1 : int(index)]:
        follows = "[A-Za-z]+" if letters else "" if match["identifier"] else "[가-힣]*"
        if tail := re.match(follows, cell[match.end() :]):
            return match[0] + tail[0]
    return None


def _fraction(quantity: Quantity, code: str) -> str | None:
    words = language(code)["fractions"].items()
    return next(
        (word for word, share in words if Decimal(share) == convert(quantity, "ratio")), None
    )


def _unsigned(quantity: Quantity) -> Quantity:
    typed = quantity.typed.lstrip("-+") if plain_number(quantity.typed) is not None else ""
    return Quantity(abs(quantity.number), quantity.unit, typed or f"{abs(quantity.number):f}")


_STEPS: Mapping[str, Step] = {
    "plain number": _numeric(_digits),
    "()(thousands marks)": _numeric(_digits),
    r"rounded to (\d) decimals?( with thousands marks)?": _numeric(_digits),
    "rounded": _numeric(_briefly),
    "unsigned": _numeric(_unsigned),
    f"words in ({_CODES})": _numeric(lambda own, code: in_words(own.number, code)),
    f"fraction in ({_CODES})": _numeric(_fraction),
    "groups in (ko)": _numeric(lambda own, code: in_groups(own.number, code)),
    f"compass (point|motion)(?: in ({_CODES}))?": _numeric(_compass),
    "hemisphere": _numeric(_hemisphere),
    "position as (.+)": _numeric(_position),
    "duration as (.+)": _numeric(_duration),
    "(?:date|time) as (.+)": _moment,
    "(first|last) word": lambda datum, end: plain(datum).split()[-(end == "last")],
    "lower case": lambda datum: plain(datum).lower(),
    r"part ([1-9]\d?)( with its letters)?": _part,
}


@lru_cache(maxsize=4096)
def _steps(form: str) -> tuple[tuple[Step, tuple[str, ...]], ...] | None:
    steps: list[tuple[Step, tuple[str, ...]]] = []
    for name in filter(None, map(str.strip, form.split("|"))):
        unit = name.removeprefix("in ")
        if unit != name and (unit in merged("sizes") or unit in unit_spellings()):
            steps.append((_numeric(_in_unit), (unit,)))
            continue
        found = ((step, re.fullmatch(one, name)) for one, step in _STEPS.items())
        if not (own := next(((step, at.groups()) for step, at in found if at), None)):
            return None
        steps.append(own)
    return tuple(steps)
