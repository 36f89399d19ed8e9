"""Finds the values in Korean and English prose, with the tolerance and the form of each."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import product

from sitrep.facts.data import unit_spellings
from sitrep.facts.language import (
    LANGUAGES,
    SYMBOLS,
    any_of,
    expanded,
    is_hangul,
    label,
    labelled,
    language,
    languages_in,
    merged,
    pattern,
)
from sitrep.facts.numerals import read_numeral

# Where two patterns start together, the earlier kind wins.
KINDS = (
    "date", "position", "duration", "time", "weekday", "direction", "ordinal", "identifier",
    "number",
)  # fmt: skip
_MOST_DIGITS = 40
BARE_CLOCK = re.compile(r"(2[0-4]|[01][0-9])([0-5][0-9])")
_TAIL = re.compile(r"[A-Za-z][A-Za-z\d]*|[가-힣]+")


@dataclass(slots=True)
class Mention:
    """A value at `[start:end]`. With its hedge and unit, it spans `[lead:reach]`.

    `number` is in `unit`: seconds for a time, degrees for a direction, 0 for Monday. `step` is
    the place of its last digit. `forms` spell a value as this one is, the likeliest first. A
    `weak` one may be no value at all, such as the 2 of 2사단; an `article` is "a" or "an".
    """

    kind: str
    start: int
    end: int
    lead: int
    reach: int
    number: Decimal | None = None
    step: Decimal = Decimal(1)
    unit: str = ""
    counter: str = ""
    hedge: str = ""
    forms: tuple[str, ...] = ("",)
    dates: tuple[tuple[int | None, int | None, int | None], ...] = ()
    either_half: bool = False
    weak: bool = False
    article: bool = False


class _Groups:
    """The named groups of one pattern's match."""

    def __init__(self, match: re.Match[str], names: Mapping[str, str], code: str) -> None:
        self.match, self.code = match, code
        self.spans = {n: match.span(own) for n, own in names.items() if match.start(own) >= 0}
        self.text = {name: match.string[a:b] for name, (a, b) in self.spans.items()}
        self.span = self.spans.get("value", match.span())

    def layouts(self, tokens: Mapping[str, tuple[str, ...]]) -> list[str]:
        """The value's text, with each choice of tokens in place of its groups."""
        (at, end), text = self.span, self.match.string
        choices: list[tuple[str, ...]] = []
        for (a, b), name in sorted((self.spans[n], n) for n in tokens if n in self.spans):
            choices += [(text[at:a],), tokens[name]]
            at = b
        return ["".join(parts) + text[at:end] for parts in product(*choices)]

    def padded(self, name: str, letter: str) -> tuple[str, ...]:
        """The tokens that would give this group: `hh` for 07, `h` for 7, and either for 17."""
        whole, dot, decimals = self.text.get(name, "").partition(".")
        widths = [len(whole)] if whole[:1] == "0" or len(whole) < 2 else [len(whole), 1]
        return tuple(letter * width + dot + letter * len(decimals) for width in widths)


@cache
def _compiled(codes: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, tuple]]:
    listed = [
        (entry["kind"], code, expanded(one))
        for code in (*codes, SYMBOLS)
        for entry in language(code)["values"]
        for one in entry["patterns"]
    ]
    listed.sort(key=lambda entry: KINDS.index(entry[0]))
    sources, about = [], {}
    for index, (kind, code, one) in enumerate(listed):
        names = {name: f"{name}_{index}" for name in re.findall(r"\(\?P<(\w+)>", one)}
        own = re.sub(r"\(\?P<(\w+)>", rf"(?P<\1_{index}>", one)
        sources.append(f"{own}(?P<is_{index}>)")
        about[f"is_{index}"] = kind, code, names
    opening = r"(?:(?<![A-Za-z\d])|(?<=\d)(?=T\d\d:))(?:(?=[\dA-Za-z+−-])|(?<![가-힣])(?=[가-힣]))"
    return re.compile(f"{opening}(?:{'|'.join(sources)})"), about


def scan(text: str) -> list[Mention]:
    """The values of a text, left to right."""
    search, about = _compiled(languages_in(text))
    found, at = [], 0
    while match := search.search(text, at):
        kind, code, names = about[match.lastgroup or ""]
        groups = _Groups(match, names, code)
        mention = Mention(kind, *groups.span, *match.span(), weak="weak" in groups.text)
        if len(match[0]) > _MOST_DIGITS:
            mention.kind = "identifier"
        elif read := _READERS.get(kind):
            read(mention, groups, text)
        if mention.kind in ("number", "duration", "time"):
            _hedge(mention, text)
        found.append(mention)
        at = mention.reach
    return found


def as_clock(mention: Mention, text: str) -> Mention | None:
    """A bare 0730 as a time. Only its table can tell whether it is one."""
    clock = BARE_CLOCK.fullmatch(text, mention.start, mention.end)
    if not clock or mention.kind != "number" or mention.unit or mention.counter:
        return None
    seconds = Decimal(3600 * int(clock[1]) + 60 * int(clock[2]))
    spans = mention.start, mention.end, mention.lead, mention.reach
    return Mention(
        "time", *spans, seconds, Decimal(60), hedge=mention.hedge, forms=("time as hhmm",)
    )


def _hedge(mention: Mention, text: str) -> None:
    if before := labelled("hedges", suffix="$").search(
        text, max(0, mention.lead - 16), mention.lead
    ):
        mention.hedge, mention.lead = mention.hedge or label(before), before.start()
    if after := labelled("hedges_after").match(text, mention.reach):
        mention.hedge, mention.reach = label(after), after.end()
    elif later := labelled("hedges_later").match(text, mention.reach):
        mention.hedge = label(later)


@cache
def _suffix() -> re.Pattern[str]:
    korean = [word for word in (*unit_spellings(), *merged("counters")) if is_hangul(word[0])]
    others = any_of(word for word in unit_spellings() if not is_hangul(word[0]))
    return re.compile(
        expanded(
            rf"(?P<odd>{pattern('odd').pattern})?"
            rf"(?:[ -]?(?P<symbol>{others})(?![A-Za-z\d/])| ?(?P<word>{any_of(korean)})<ending>)?"
        )
    )


def _number(mention: Mention, groups: _Groups, text: str) -> None:
    found = groups.text
    if "n" not in found:
        mention.forms = (f"fraction in {groups.code}",)
        return _fraction(mention, found)
    numeral = found["n"]
    mention.number, mention.step = read_numeral(numeral)
    mention.forms = tuple(_number_forms(numeral, groups.code))
    mention.article = "article" in found
    mention.weak |= mention.article or numeral.lower() == "one"
    if "and_a_half" in found:
        mention.number, mention.step = mention.number + Decimal("0.5"), Decimal("0.1")
    if "negative" in found:
        mention.number = -mention.number
    suffix = _suffix().match(text, mention.reach)
    assert suffix is not None
    word, mention.reach = suffix["symbol"] or suffix["word"] or "", suffix.end()
    mention.hedge = "odd" if suffix["odd"] else ""
    mention.unit = unit_spellings().get(word, "")
    mention.counter = "" if mention.unit else word
    for rate, units in merged("rates").items():
        at = text.rfind(rate, max(0, mention.lead - 6), mention.lead)
        if mention.unit in units and at >= 0:
            mention.unit = units[mention.unit]
            mention.lead = at if at + len(rate) + 1 >= mention.lead else mention.lead
    if not word and (tail := _TAIL.match(text, mention.reach)):
        if not is_hangul(tail[0][0]):
            mention.kind, mention.end, mention.reach = "identifier", tail.end(), tail.end()
        elif not _ending().match(tail[0]):
            mention.counter, mention.weak = pattern("particle").sub("", tail[0]), True
            mention.reach += len(mention.counter)
    return None


@cache
def _ending() -> re.Pattern[str]:
    return re.compile(expanded("<ending>") + f"|{pattern('about', 'hedges_after').pattern}")


def _fraction(mention: Mention, found: Mapping[str, str]) -> None:
    mention.unit, mention.step = "ratio", Decimal("0.01")
    if "fraction" in found:
        mention.number = Decimal(merged("fractions")[found["fraction"].lower()])
    else:
        mention.number = Decimal(found["above"]) / (Decimal(found["below"]) or 1)


def _number_forms(numeral: str, code: str) -> Iterator[str]:
    if code != SYMBOLS and not numeral[-1].isdigit() and not numeral[0].isdigit():
        yield f"words in {code}"
    elif code != SYMBOLS and any(map(is_hangul, numeral)):
        yield f"groups in {code}"
    places = len(numeral.partition(".")[2]) if numeral[-1].isdigit() else 0
    if "," not in numeral:
        yield from ("", "plain number", f"rounded to {places} decimals")
    yield from ("thousands marks", f"rounded to {places} decimals with thousands marks")


def _ordinal(mention: Mention, groups: _Groups, text: str) -> None:
    mention.number = read_numeral(groups.text["n"])[0]


def _seconds(found: Mapping[str, str]) -> Decimal:
    sizes = (("h", 3600), ("m", 60), ("s", 1))
    parts = (read_numeral(found[name])[0] * size for name, size in sizes if name in found)
    return sum(parts, Decimal(1800 if "half" in found else 0))


def _step(found: Mapping[str, str]) -> Decimal:
    return Decimal(1 if "s" in found else 60 if "m" in found or "half" in found else 3600)


def _duration(mention: Mention, groups: _Groups, text: str) -> None:
    mention.number, mention.step, mention.unit = _seconds(groups.text), _step(groups.text), "s"
    usual = language(groups.code)["spelling"].get("duration")
    own = groups.layouts({"h": ("H",), "m": ("M",), "s": ("S",)}) * ("half" not in groups.text)
    mention.forms = tuple(f"duration as {layout}" for layout in filter(None, (usual, *own)))


def _time(mention: Mention, groups: _Groups, text: str) -> None:
    found = groups.text
    if "noon" in found:
        mention.number, mention.step = Decimal(43_200), Decimal(3600)
        mention.forms = (f"time as {language(groups.code)['spelling']['time']}",)
        return
    seconds, mention.step = _seconds(found), _step(found)
    word = (found.get("A") or found.get("AA", "")).lower().replace(".", "")
    half = merged("halves").get(word, -1)
    if half >= 0 and int(found["h"]) <= 12:
        seconds = seconds % 43_200 + 3600 * half
    # 3시 may be 15:00, but 03시 and 3:00 are read as written.
    mention.either_half = half < 0 and found["h"][0] != "0" and groups.code != SYMBOLS
    mention.number = seconds
    hours = groups.padded("h", "k" if word else "h")
    meridiem = ("AA",) if found.get("AA", "").isupper() else ("aa",)
    tokens = {"h": hours, "m": groups.padded("m", "m"), "s": ("ss",), "A": ("A",), "AA": meridiem}
    layouts = groups.layouts(tokens) * ("half" not in found)
    if "m" not in found and (usual := language(groups.code)["spelling"].get("time")):
        layouts = [*(usual.replace("hh", "A " * bool(word) + one) for one in hours), *layouts]
    mention.forms = tuple(f"time as {layout}" for layout in layouts)


def _date(mention: Mention, groups: _Groups, text: str) -> None:
    found = groups.text
    year, month, day = (int(found[name]) if name in found else None for name in "YMD")
    name = found.get("MMM", "")
    if name:
        month = [one[:3] for one in merged("names")["MMMM"]].index(name[:3].title()) + 1
    if year is not None and year < 100:
        year += 2000
    mention.dates = ((year, month, day), *[(year, day, month)] * ("either_order" in found))
    if "h" in found:
        mention.number, mention.step = _seconds(found), _step(found)
    tokens = {
        "Y": ("Y" * len(found.get("Y", "")),),
        "M": groups.padded("M", "M")[:: -1 if groups.code != SYMBOLS else 1],
        "D": groups.padded("D", "D")[:: -1 if groups.code != SYMBOLS and "h" not in found else 1],
        "MMM": ("MON",) if name.isupper() else ("MMMM", "MMM"),
        "o": ("o",),
        "h": ("hh",),
        "m": ("mm",),
    }
    mention.forms = tuple(f"date as {layout}" for layout in groups.layouts(tokens))


def _weekday(mention: Mention, groups: _Groups, text: str) -> None:
    ((token, name),) = groups.text.items()
    mention.number = Decimal(merged("names")[token].index(name))
    mention.forms = (f"date as {groups.layouts({token: (token,)})[0]}",)


def _position(mention: Mention, groups: _Groups, text: str) -> None:
    found = groups.text
    parts = [
        (Decimal(found[n]), size) for n, size in (("d", 1), ("m", 60), ("s", 3600)) if n in found
    ]
    mention.unit, sign = merged("hemispheres").get(
        found.get("side", found.get("H", "")), ("deg", 1)
    )
    # 북위 -33 names no place, and so agrees with none.
    mention.number = None if found["d"][0] == "-" else sign * sum(n / size for n, size in parts)
    mention.step = Decimal(1).scaleb(int(parts[-1][0].as_tuple().exponent)) / parts[-1][1]
    if len(parts) == 1 and "H" not in found:
        mention.forms = ("unsigned", f"unsigned | rounded to {-mention.step.adjusted()} decimals")
    else:
        tokens = {name: groups.padded(name, name.upper()) for name in "dms"} | {"H": ("H",)}
        tokens["d"] = tokens["d"][::-1]
        mention.forms = tuple(f"position as {layout}" for layout in groups.layouts(tokens))


@cache
def _bearings() -> Mapping[str, int]:
    spellings = [language(code)["spelling"] for code in LANGUAGES]
    rounds = [one.get(name, ()) for one in spellings for name in ("points", "motions")]
    return {word: 45 * at for own in rounds for at, word in enumerate(own)} | {**merged("compass")}


def _direction(mention: Mention, groups: _Groups, text: str) -> None:
    ((name, word),) = groups.text.items()
    mention.start, mention.end = groups.spans[name]
    mention.number, mention.unit = Decimal(_bearings()[re.sub("[- ]", "", word)]), "deg"
    form = f"compass {name}"
    mention.forms = (form if groups.code == LANGUAGES[0] else f"{form} in {groups.code}",)


_READERS: Mapping[str, Callable[[Mention, _Groups, str], None]] = {
    "number": _number,
    "ordinal": _ordinal,
    "duration": _duration,
    "time": _time,
    "date": _date,
    "weekday": _weekday,
    "position": _position,
    "direction": _direction,
}
