"""A total with its parts in brackets after it, as in 53명(1대대 21, 2대대 32)."""

import re
from collections.abc import Iterator, Sequence

from sitrep.facts.scanner import Mention

_BRACKET = re.compile(r"[^\d().,;\n]{0,24}\(([^()\n]{3,300})\)")


def parts_of(text: str, values: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each number in such a bracket, after its total."""
    numbers = [one for one in values if one.kind == "number"]
    for at, total in enumerate(numbers):
        if bracket := _BRACKET.match(text, total.reach):
            inside = [one for one in numbers[at + 1 : at + 40] if one.start < bracket.end()]
            yield from ((total, one) for one in inside if len(inside) > 1)


def breaks_down(text: str, numbers: Sequence[Mention], start: int, name: int) -> bool:
    """Whether a name is that of one part of the number at `start`."""
    total = next((one for one in numbers if one.start == start), None)
    if total and ": " in text[total.reach : name] and any(one.start > name for one in numbers):
        return True  # 6건: 무인기 3건
    bracket = total and _BRACKET.match(text, total.reach)
    if not bracket or not bracket.start(1) <= name < bracket.end():
        return False
    return any(name < one.start < bracket.end() for one in numbers)
