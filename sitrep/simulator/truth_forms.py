"""How a value looks in a simulated report, and when it agrees with the table's answer."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal

from sitrep.simulator.scenario import NAME_HEADS, NAME_TAILS, OPPOSING_KINDS, PLACE_KINDS

_DIGITS = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
_WORDS = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열")
_BEARINGS = {
    "북": 0, "북동": 45, "동": 90, "남동": 135, "남": 180, "남서": 225, "서": 270, "북서": 315,
}  # fmt: skip


@dataclass(frozen=True)
class Form:
    """A pattern, and a test of the words said against the answer."""

    pattern: str
    agrees: Callable[[str, str], bool] = str.__eq__


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, words))})"


def number(text: str) -> Decimal | None:
    if (text := text.strip()) in _WORDS:
        return Decimal(_WORDS.index(text) + 1)
    return Decimal(text.replace(",", "")) if re.fullmatch(_DIGITS, text) else None


def minute_of_day(text: str) -> int | None:
    match = re.fullmatch(r"(\d\d?)(?::|시 )(\d\d?)분?", text) or re.fullmatch(r"(\d\d)(\d\d)", text)
    return int(match[1]) * 60 + int(match[2]) if match and int(match[2]) < 60 else None


def _within(tolerance: str) -> Callable[[str, str], bool]:
    def agrees(said: str, answer: str) -> bool:
        one, other = number(said), number(answer)
        return one is not None and other is not None and abs(one - other) <= Decimal(tolerance)

    return agrees


def _same_time(said: str, answer: str) -> bool:
    return minute_of_day(said) is not None and minute_of_day(said) == minute_of_day(answer)


def _same_day(said: str, answer: str) -> bool:
    one, other = ([int(part) for part in re.findall(r"\d+", text)] for text in (said, answer))
    return one == other[1:]


def _same_angle(said: str, answer: str) -> bool:
    hemisphere, _, rest = said.partition(" ")
    whole, _, minutes = rest.removesuffix("분").partition("도 ")
    degrees, angle = number(whole), number(answer)
    if degrees is None or angle is None:
        return False
    if hemisphere in ("남위", "서경"):
        angle = -angle
    if not minutes:
        return degrees == angle
    return int(minutes) < 60 and abs((degrees - angle) * 60 + int(minutes)) <= Decimal("0.5")


def _same_point(said: str, answer: str) -> bool:
    heading = number(answer)
    return heading is not None and abs((float(heading) - _BEARINGS[said] + 180) % 360 - 180) <= 22.5


_INVENTED = any_of(NAME_HEADS) + any_of(NAME_TAILS)
NAME = "|".join(
    (
        r"\d+[가-힣]*?(?:대대|연대|중대|편대|관측소|판독반|관제대)|\d+군단 정보대",
        f"{_INVENTED}(?:함| 해안감시소| 레이더기지|{any_of(PLACE_KINDS)})",
        any_of(OPPOSING_KINDS),
        r"수색중대|방공소대|TN\d+|S-\d+|UAV-\d+[A-Z]|EO|IR|SAR",
        "집결|이동|은폐|전개|대기|포병 사격|공격헬기|의무 후송",
    )
)
# A number may match nothing, so that a hole where it should stand is seen.
_NUMBER = f"{_DIGITS}|{any_of(_WORDS)} |"
_ANGLE = rf"(?:\d+도 \d+분|{_DIGITS}|)"

FORMS = {
    "name": Form(NAME),
    "drone": Form(r"UAV-\d+[A-Z]"),
    "side": Form("대항군|아군"),
    "counter": Form("[대척명문]"),
    "pace": Form("고속|저속"),
    "number": Form(_NUMBER, _within("0")),
    "rounded": Form(_NUMBER, _within("0.5")),
    "time": Form(r"\d{4}|\d\d?시 \d\d?분|\d\d?:\d\d", _same_time),
    "day": Form(r"\d+월 \d+일", _same_day),
    "latitude": Form(f"[북남]위 {_ANGLE}", _same_angle),
    "longitude": Form(f"[동서]경 {_ANGLE}", _same_angle),
    "compass": Form(any_of(_BEARINGS), _same_point),
}
