"""Reads a declared number in any usual spelling, and rounds it, without ever using a float."""

from __future__ import annotations

import re
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import partial
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.convention import Ambiguous, Convention
from sitrep.reading.strings import buffers, change_where, map_distinct, matches

_PLAIN = r"^(-?[0-9]+(\.[0-9]+)?)?$"
_WHOLE = r"^(-?[0-9]+)?$"
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
# By decimal mark. A number with thousands marks has no exponent.
_SPELLING = {
    mark: re.compile(
        rf"(?P<sign>[-+]?) ?(?=[{mark}]?\d)"
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '’])\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>(?(gap)(?!))[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def read_numbers(column: pa.Array, decimal: Convention) -> pa.Array:
    """Each cell in plain form, such as -1234.50; null where it is no number."""
    text, _ = buffers(column)
    marked = ((text == ord(".")) | (text == ord(",")) | (text >= 0x80)).any()
    mark = decimal.settle(column) if marked else "."
    unusual = ~matches(column, _WHOLE if mark == "," else _PLAIN)
    return change_where(column, unusual, lambda cells: map_distinct(cells, partial(_read, mark)))


def _read(mark: str | None, text: str) -> str | None:
    if mark:
        return _plain(text, mark)
    point, comma = _plain(text, "."), _plain(text, ",")
    if point and comma and point != comma:
        raise Ambiguous(text, f'may be {point} or {comma}. Set decimal = "." or decimal = ","')
    return point or comma


def _plain(text: str, mark: str) -> str | None:
    found = _SPELLING[mark].fullmatch(normalize("NFKC", text).replace("−", "-"))
    if found is None:
        return None
    number = found["sign"].strip("+") + (re.sub(r"\D", "", found["whole"]) or "0")
    if found["fraction"]:
        number += "." + found["fraction"]
    return format(Decimal(number + found["exponent"]), "f") if found["exponent"] else number


def decimal_mark(column: pa.Array) -> str | None:
    """The mark that most of the telling cells use: 12,5 and 1,234.5 tell, and 1,234 does not."""
    plain = matches(column, _PLAIN)
    votes = {".": 0, ",": 0}
    open_cells = False
    for entry in pc.value_counts(column.filter(pa.array(~plain))).to_pylist():
        point, comma = (_plain(entry["values"], mark) for mark in ".,")
        if point and comma:
            open_cells |= point != comma
        elif point or comma:
            votes["." if point else ","] += entry["counts"]
    dotted = plain & matches(column, r"\.")
    if not votes[","] and not open_cells and dotted.any():
        return "."  # with no comma in sight, 39.300 is what it seems
    votes["."] += int((dotted & ~matches(column, r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$")).sum())
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def round_numbers(column: pa.Array, decimals: int) -> pa.Array:
    """Plain numbers with exactly this many decimals."""
    step = Decimal(1).scaleb(-decimals)

    def rounded(text: str) -> str:
        if not text:
            return text
        number = _EXACT.quantize(Decimal(text), step)
        return format(number or abs(number), "f")  # never -0.0

    # Half up looks at one more digit only, and far fewer cells differ in that much.
    cut = pc.replace_substring_regex(column, rf"(\.[0-9]{{{decimals + 1}}})[0-9]+$", r"\1")
    return map_distinct(cut, rounded)
