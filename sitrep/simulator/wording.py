"""Turn cells into the words and formats that reports use."""

from collections.abc import Mapping
from datetime import date
from random import Random

_COMPASS = ("북", "북동", "동", "남동", "남", "남서", "서", "북서")
_COUNTERS = {"함": "척", "정": "척", "선": "척", "병": "명", "요원": "명", "포": "문"}
_NUMBER_WORDS = {"1": "한", "2": "두", "3": "세", "4": "네", "5": "다섯", "6": "여섯"}
# Free variation that no model can predict from the table, so that none scores 100.
_RARE_SHARE = 0.1


def compass(heading: str) -> str:
    """The nearest of eight points: 045 is 북동."""
    return _COMPASS[round(int(heading) / 45) % 8]


def pace(speed: str, fast_from: int) -> str:
    return "고속" if int(speed) >= fast_from else "저속"


def counted(kind: str, number: str) -> str:
    """The kind, its number and its counter: 전차 12대, 호위함 2척."""
    counter = next((word for end, word in _COUNTERS.items() if kind.endswith(end)), "대")
    return f"{kind} {number}{counter}"


def counted_in_words(kind: str, number: str) -> str:
    """As `counted`, with a small number spelled out: 호위함 두 척."""
    return counted(kind, f"{_NUMBER_WORDS[number]} " if number in _NUMBER_WORDS else number)


def clock(time: str) -> str:
    """0730 as 07시 30분."""
    return f"{time[:2]}시 {time[2:]}분"


def day(iso_date: str) -> str:
    """2026-03-14 as 3월 14일."""
    parsed = date.fromisoformat(iso_date)
    return f"{parsed.month}월 {parsed.day}일"


def thousands(number: str) -> str:
    return f"{int(number):,}"


def position(row: Mapping[str, str]) -> str:
    return f"북위 {row['위도']}, 동경 {row['경도']}"


def position_in_minutes(row: Mapping[str, str]) -> str:
    """To the nearest minute: 북위 37도 30분, 동경 124도 45분."""
    latitude, longitude = (divmod(round(float(row[axis]) * 60), 60) for axis in ("위도", "경도"))
    return "북위 {}도 {}분, 동경 {}도 {}분".format(*latitude, *longitude)


def usually(rng: Random, usual: str, rare: str) -> str:
    return rare if rng.random() < _RARE_SHARE else usual


def sentences(*parts: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(part for part in parts if part)
