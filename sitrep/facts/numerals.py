"""Numbers in digits and in words: reading them, and spelling them."""

import re
from decimal import Decimal
from functools import cache

from sitrep.facts.data import EXACT
from sitrep.facts.language import any_of, language, merged

_PLAIN = re.compile(r"[-+]?(?:[0-9]{1,30}|[0-9]{1,3}(?:,[0-9]{3}){1,9})(?:\.[0-9]{1,30})?")


def plain_number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", "")) if _PLAIN.fullmatch(text) else None


@cache
def _pieces() -> re.Pattern[str]:
    return re.compile(rf"\d[\d,]*(?:\.\d+)?|{any_of([*merged('numbers'), *merged('scales')])}")


def read_numeral(text: str) -> tuple[Decimal, Decimal]:
    """The value of `1,200`, `1만 2천` or `twenty-five`, and the place of its last digit."""
    text = text.replace("−", "-")
    if (plain := plain_number(text)) is not None:
        return plain, _place(plain)
    parts: list[Decimal] = []
    place, last = Decimal(1), None  # the last piece's scale; 1 for digits
    for piece in _pieces().findall(text.lower()):
        if scale := merged("scales").get(piece):
            factor = parts.pop() if last and last < scale else Decimal(0)  # 1,200백만
            while parts and parts[-1] < scale:
                factor += parts.pop()
            parts.append(EXACT.multiply(factor or Decimal(1), scale))
            place, last = place * scale if place < 1 else place, scale
        else:
            parts.append(Decimal(merged("numbers").get(piece, piece.replace(",", ""))))
            place, last = _place(parts[-1]), 1
    return sum(parts, Decimal(0)), place


def _place(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def in_words(number: Decimal, code: str) -> str | None:
    """A whole number below 100, as it stands before a counter or a noun."""
    spelling = language(code)["spelling"]
    words = {value: word for word, value in reversed(language(code)["numbers"].items())}
    if number != int(number) or not 0 <= number < 100:
        return None
    whole = int(number)
    if whole in words or not whole:
        return spelling.get("alone", {}).get(str(whole), words.get(whole))
    return words[whole // 10 * 10] + spelling["joint"] + words[whole % 10]


def in_groups(number: Decimal, code: str) -> str | None:
    """1만 2천 for 12,000."""
    if number != int(number) or number < 0:
        return None
    rest, parts = int(number), []
    for word, size in language(code)["spelling"]["groups"]:
        count, rest = divmod(rest, size)
        parts += [f"{count}{word}"] * bool(count)
    return " ".join(parts + [str(rest)] * bool(rest or not parts))
