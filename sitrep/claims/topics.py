"""What a rule can ask about in a sentence, and the wrong values that would look as natural."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

YEARS = range(1000, 2101)
_LAST_PAST_YEAR = 2025  # a later one would stand out in a report of the past


@dataclass(frozen=True)
class Topic:
    """A span of a clause. Topics of one `kind` can stand for each other, as can its `rivals`.

    `asked` takes its place in a question. Without it, the question is one for yes or no.
    """

    start: int
    end: int
    text: str
    kind: str
    asked: str = ""
    rivals: tuple[str, ...] = ()


def closed_topics(clause: str, sets: Sequence[str], edges: tuple[str, str]) -> Iterator[Topic]:
    """Each of `sets` is words that exclude each other, with spaces between."""
    for words in map(str.split, sets):
        found = list(re.finditer(f"{edges[0]}(?:{'|'.join(words)}){edges[1]}", clause))
        if len(found) == 1:
            rivals = tuple(word for word in words if word != found[0][0])
            yield Topic(*found[0].span(), found[0][0], words[0], rivals=rivals)


def near_years(year: int) -> tuple[str, ...]:
    last = min(year + 8, max(year, _LAST_PAST_YEAR))
    return tuple(str(other) for other in range(year - 8, last + 1) if other != year)


def others_in(text: str, values: range) -> tuple[str, ...]:
    """For a month, day, hour or minute."""
    width = len(text) if text.startswith("0") else 1
    return tuple(f"{value:0{width}}" for value in values if value != int(text))


def near_numbers(text: str) -> tuple[str, ...]:
    """Numbers as long and as round, written the same way: 1,200 gives 1,100 and 1,400."""
    digits = re.sub(r"\D", "", text)
    head = digits.rstrip("0")
    if not head or digits == "1":  # English would need a plural, and the rest a new sentence
        return ()
    value, zeros = int(head), digits[len(head) :]
    fives = value > 10 and value % 5 == 0
    reach = min(max(value // 4, 10 if fives else 4), 30)
    heads = (
        str(other).zfill(len(head))
        for other in range(max(1, value - reach), value + reach + 1)
        if other != value
        and len(str(other)) == len(str(value))
        and other % 10
        and (value < 10 or (other % 5 == 0) == fives)
    )
    shape = re.sub(r"\d", "{}", text)
    return tuple(shape.format(*other, *zeros) for other in heads if other + zeros != "1")
