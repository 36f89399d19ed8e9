"""Plants one error in a correct report. None of this code is used in training.

Each planter returns None where a report has no place for its kind of error.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from sitrep.table import Table
from sitrep.text.particles import agree, leading_particle


@dataclass(frozen=True)
class Case:
    table: Table
    text: str
    others: Sequence[Table]
    random: Random

    def cell(self, field: str) -> str:
        return next(iter(self.table.column(field)), "")

    def place(self, field: str) -> tuple[int, int] | None:
        """Where the report has this cell as typed, if just once."""
        pattern = rf"(?<![\w.-]){re.escape(self.cell(field))}(?![0-9A-Za-z]|\.\d)"
        found = list(re.finditer(pattern, self.text)) if self.cell(field) else []
        return found[0].span() if len(found) == 1 else None

    def put(self, *edits: tuple[tuple[int, int], str]) -> str:
        text = self.text
        for (start, end), new in sorted(edits, reverse=True):
            particle, length = leading_particle(text[end:]) or (None, 0)
            text = (
                text[:start]
                + new
                + (agree(new, particle) if particle else "")
                + text[end + length :]
            )
        return text


Planter = Callable[[Case], str | None]


def new_number(case: Case) -> str | None:
    cells = " ".join(cell for row in case.table.rows for cell in row)
    if not (numbers := list(re.finditer(r"\d+", case.text))):
        return None
    match = case.random.choice(numbers)
    new = str(int(match[0]) + case.random.randint(2, 30)).zfill(len(match[0]))
    return None if new in cells else case.put((match.span(), new))


def other_name(*fields: str) -> Planter:
    def plant(case: Case) -> str | None:
        if not (placed := [field for field in fields if case.place(field)]):
            return None
        field = case.random.choice(placed)
        names = {cell for table in case.others for cell in table.column(field)}
        names -= {"", *(cell for row in case.table.rows for cell in row)}
        return case.put((case.place(field), case.random.choice(sorted(names)))) if names else None

    return plant


def swapped(*pairs: tuple[str, str]) -> Planter:
    def plant(case: Case) -> str | None:
        usable = [p for p in pairs if all(map(case.place, p)) and len({*map(case.cell, p)}) == 2]
        if not usable:
            return None
        left, right = case.random.choice(usable)
        return case.put((case.place(left), case.cell(right)), (case.place(right), case.cell(left)))

    return plant


def reworded(*rules: tuple[str, str]) -> Planter:
    def plant(case: Case) -> str | None:
        edits = [
            (m.span(), m.expand(new)) for old, new in rules for m in re.finditer(old, case.text)
        ]
        return case.put(case.random.choice(edits)) if edits else None

    return plant


def invented(**sentences: str) -> Planter:
    """Adds what is usually said of a field that this table leaves empty."""

    def plant(case: Case) -> str | None:
        absent = [
            sentence
            for field, sentence in sentences.items()
            if not case.cell(field) and any(table.column(field) for table in case.others)
        ]
        return f"{case.text.rstrip('.')}. {case.random.choice(absent)}" if absent else None

    return plant


def dropped(*fields: str) -> Planter:
    def plant(case: Case) -> str | None:
        if not (places := [place for field in fields if (place := case.place(field))]):
            return None
        start, end = case.random.choice(places)
        return (case.text[:start] + re.sub(r"^[가-힣]*\s?", "", case.text[end:])).strip()

    return plant


_POINTS = ("북", "북동", "동", "남동", "남", "남서", "서", "북서")
_TURNS = [
    (rf"(?<![가-힣]){point}(?=쪽| 방향)", _POINTS[(number + turn) % 8])
    for number, point in enumerate(_POINTS)
    for turn in (1, 2, 4)
]
_KIDS = r"(?:family|kids?|child|children)[- ]friendly"

SYNTHETIC = {
    "number in no cell": new_number,
    "name from another table": other_name("부대", "지역", "종류", "상대부대"),
    "real values in the wrong role": swapped(
        ("위도", "경도"), ("부대", "상대부대"), ("수량", "속력"), ("수량", "손실인원"),
        ("부대", "종류"), ("침로", "속력"), ("부대", "지역"), ("수량", "속도"),
    ),
    "swapped side": reworded(("대항군", "아군"), ("아군", "대항군")),
    "wrong unit": reworded(
        (r"(?<=\d)노트", "km"), (r"(?<=\d)척", "대"), (r"(?<=\d)명", "대"), (r"(?<=\d)km", "m"),
        (r"(?<=\d)피트", "m"), (r"(?<=\d)m", "km"), (r"(?<=\d)대(?!대)", "명"),
    ),
    "wrong direction": reworded(*_TURNS),
    "negation": reworded(
        (r"함\.", "하지 못함."), (r"함\.", "한 바 없음."), (r"됨\.", "되지 않음."),
        (r"됨\.", " 안 됨."), (r"중임\.", "중이 아님."), (r"없음\.", "있음."),
        (r"되지 않음", "됨"),
    ),
    "never trained: dropped key field": dropped("부대", "시각", "종류"),
    "wrong derived word": reworded((r"고속(?!정)", "저속"), ("저속", "고속")),
    "wrong verb": reworded(
        (r"(?:관측|식별|발견|탐지)(?=[함됨])", "격파"), ("격파", "관측"), ("공격 중", "방어 중"),
        ("방어 중", "공격 중"), ("(?:항해|기동) 중", "정박 중"),
    ),
    "never trained: invented sentence": invented(
        지원요청="화력 지원을 요청함.", 속력="현재 고속 항해 중임.", 이동방향="현재 이동 중임."
    ),
}  # fmt: skip
E2E = {
    "number in no cell": new_number,
    "name from another table": other_name("name", "near", "food"),
    "real values in the wrong role": swapped(("name", "near")),
    "negation": reworded(
        (rf"(?:not|non)[- ]((?:an? )?{_KIDS})", r"\1"), (rf"\bis ({_KIDS})", r"is not \1"),
        (r"\bis (located|near)\b", r"is not \1"), (r"\bserves\b", "does not serve"),
        (r"\bserves\b", "never serves"),
    ),
    "never trained: dropped key field": dropped("name", "near"),
    "opposite word": reworded(
        (r"\bnear\b", "far from"), (r"\b(?:cheap|inexpensive)\b", "expensive"),
        (r"\bexpensive\b", "cheap"),
    ),
    "never trained: invented sentence": invented(
        familyFriendly="It is family friendly.", priceRange="It is expensive.",
        area="It is by the river.",
    ),
}  # fmt: skip
