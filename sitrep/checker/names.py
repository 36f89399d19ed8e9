"""Finds a table's text cells in a report, and names that look like them but are not there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from sitrep.checker.lexicon import Usage
from sitrep.checker.terms import is_header_word
from sitrep.facts.cells import read_moment
from sitrep.facts.data import YEAR
from sitrep.facts.language import expanded, is_hangul, label, labelled, pattern
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention, scan
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.wording import WORD, is_stop_word, stem

_OPENING = re.compile(r"(?<![^\W_])\S|(?<=[가-힣])[A-Za-z\d]|(?<=[A-Za-z])[가-힣]")
# A span of years, a record or a lap time: figures that are one cell, and no one number.
_FIGURES = re.compile(r"(?=.{5,40}$)\d+(?:(?:[-–—/=]\d+)+|(?::\d\d)+\.\d+)")
_CLIPPED = re.compile(r"(?<![\w.,:])([가-힣]{1,6}|\d{1,3})(?: ?[·ㆍ~∼] ?|, ?)$")
_GRID = re.compile(r"\b(?:\d\d?[A-Z] ?)?[A-Z]{2} ?\d{2,5} \d{2,5}(?!\d)")
_MOST_CLIPPED = 12
_SHORTEST_CASELESS = 4  # below this, case is what tells the cell "US" from the word "us"
_LONGEST = 200
_SHORTEST_SERIAL = 5  # digits, from which a number is a cell's by no coincidence


@dataclass(slots=True)
class Name:
    """`cells` are those that it may mean, by field. A `foreign` one is in no row of its field;
    unless it is `sure`, the field may not be the one that is meant."""

    start: int
    end: int
    cells: Mapping[str, Sequence[str]]
    whole: bool = True
    foreign: bool = False
    sure: bool = True


def fold(text: str) -> str:
    """Lower case that keeps every offset; İ is the one letter that would grow."""
    return text.replace("İ", "i").replace("’", "'").lower()


@lru_cache(maxsize=1 << 16)
def _spellings(cell: str) -> tuple[str, ...]:
    """The cell, then the parts of it by which a report may call it."""
    if not any(map(str.isalpha, cell)):
        return (cell,) * bool(_FIGURES.fullmatch(cell) and not read_moment(cell))
    if pattern("flag").fullmatch(cell):
        return ()
    if len(cell) > 4 and cell[0] + cell[-1] in ('""', "“”"):
        return cell, *_spellings(cell[1:-1])
    if cell[0].isdigit() and (noted := re.fullmatch(r"(.{1,40} .{1,40}?) ?\([^()]{1,8}\)", cell)):
        return cell, *_spellings(noted[1])  # 81mm 박격포탄(발)
    parts = re.split(r"[\s()]+", cell) if len(cell) <= _LONGEST else []
    if pattern("compound").fullmatch(cell):  # 전면통제, which a report may write as 전면 통제
        cuts = range(2, len(cell) - 1) if len(cell) > 3 else (2,)
        return cell, *(f"{cell[:cut]} {cell[cut:]}" for cut in cuts)
    if not 1 < len(parts) <= 4:
        return (
            (cell, cell.upper(), cell.lower())
            if re.fullmatch("[A-Z][a-z]{2}", cell) and not is_stop_word(cell)
            else (cell,)
        )
    proper = (p for p in parts if p[:1].isupper() or (p and is_hangul(p[-1])))
    short = [part for part in proper if len(part) >= (2 if is_hangul(part[-1]) else 3)]
    joined = [cell.replace(" ", "")] * is_hangul(cell[-1])
    return cell, *joined, *(part for part in short if not (is_stop_word(part) or _is_amount(part)))


def _is_amount(word: str) -> bool:
    """The 3명 of a cell is no name, as its 3대대 is."""
    values = scan(word) if word[0].isdigit() else []
    return any(not one.weak and (one.unit or one.counter or one.kind != "number") for one in values)


def _called(cell: str, column: Column, sheet: Sheet) -> Iterator[str]:
    """A remark is only quoted whole. A word of a header means that column, in whatever cell."""
    whole, *parts = _spellings(cell) or ("",)
    if not whole or (column.is_remark and is_header_word(cell, sheet.table.fields)):
        return
    yield whole
    if pattern("districts").search(column.name) and (short := pattern("district").fullmatch(cell)):
        parts.append(short[1])  # 예천, for 예천군
    for part in parts:
        is_quoted = _squeezed(part) == _squeezed(cell)
        if is_quoted or not (column.is_remark or is_header_word(part, sheet.table.fields)):
            yield part


def _squeezed(cell: str) -> str:
    return re.sub(r'[\s"“”]', "", fold(cell))


class _Index:
    def __init__(self, sheet: Sheet) -> None:
        self.whole: dict[str, dict[str, list[str]]] = {}
        self.partial: dict[str, dict[str, list[str]]] = {}
        lengths = defaultdict(set)
        for column in sheet.texts:
            for cell, rows in column.rows_of.items():
                if sheet.total_rows.issuperset(rows) and pattern("totals").fullmatch(cell):
                    continue
                for rank, spelling in enumerate(_called(cell, column, sheet)):
                    is_caseless = not rank and len(cell) >= _SHORTEST_CASELESS
                    own = self.partial if rank else self.whole
                    key = fold(spelling) if is_caseless else spelling
                    own.setdefault(key, {}).setdefault(column.name, []).append(cell)
                    lengths[fold(spelling[0])].add(len(spelling))
        self.lengths = {first: sorted(own, reverse=True) for first, own in lengths.items()}


def find_names(text: str, sheet: Sheet, usage: Usage) -> list[Name]:
    if not (index := sheet.memory.get(_Index)):
        index = sheet.memory[_Index] = _Index(sheet)
    names: list[Name] = []
    folded, reached = fold(text), 0
    for opening in _OPENING.finditer(text):
        start = opening.start()
        is_possible = folded[start] in index.lengths or usage.names
        if start < reached or not is_possible or _is_inside(text, start):
            continue
        name = _own(text, folded, start, index)
        for cell, field in usage.known_names.get(folded[start : start + 2], ()):
            end = start + len(cell)
            is_same = text[start:end] == cell or (
                len(cell) >= _SHORTEST_CASELESS and folded[start:end] == fold(cell)
            )
            if is_same and end > (name.end if name else 0) and _ends(text, start, end) == end:
                is_there = fold(cell) in fold("\n".join(map("\n".join, sheet.table.rows[:100])))
                name = name if is_there else Name(start, end, {field: (cell,)}, foreign=True)
        if name:
            names += (*_sharing_its_end(text, reached, name, index), name)
            reached = name.end
    _settle(names)
    for first, last in pairwise(names):
        if pattern("through").fullmatch(text, first.end, last.start):
            first.cells = {
                f: _up_to(own, last.cells.get(f, ()), sheet.columns.get(f))
                for f, own in first.cells.items()
            }
    return names


def _sharing_its_end(text: str, reached: int, last: Name, index: _Index) -> list[Name]:
    """The 1 and the 2 of 1·2·3대대. A number before a comma may end another clause."""
    found: list[Name] = []
    said, at = text[last.start : last.end], last.start
    while is_hangul(said[-1]) and (own := _CLIPPED.search(text, max(reached, at - 12), at)):
        wholes = (index.whole.get(own[1] + said[cut:]) for cut in range(1, len(said)))
        cells = next((one for one in wholes if one and one.keys() & last.cells.keys()), None)
        if not cells or len(found) > _MOST_CLIPPED:
            break
        found.insert(0, Name(*own.span(1), cells, whole=False))
        at = own.start()
    before = text[max(0, at - 12) : at].rstrip(" ")
    is_opening = not before or before[-1] in ".\n:(" or pattern("bullet").fullmatch(before.strip())
    return found if is_opening or "," not in text[at : last.start] else []


def _up_to(first: Sequence[str], last: Sequence[str], column: Column | None) -> Sequence[str]:
    """1대대 and 2대대, in 1~3대대."""
    if not (column and last and _shape(first[0]) == _shape(last[0]) != first[0]):
        return first

    def place(cell: str) -> list[int]:
        return [int(digits[:9]) for digits in re.findall(r"\d+", cell)]

    alike = (cell for cell in column.rows_of if _shape(cell) == _shape(first[0]))
    return [cell for cell in alike if place(first[0]) <= place(cell) < place(last[0])] or first


def _settle(names: list[Name]) -> None:
    """A part that several cells share means the last of them that was named in full."""
    spelt: dict[str, int] = {}
    for name in names:
        if name.whole:
            spelt |= {cell: name.start for cells in name.cells.values() for cell in cells}
        elif len(name.cells) == 1:
            ((field, cells),) = name.cells.items()
            if known := [cell for cell in cells if cell in spelt]:
                name.cells = {field: (max(known, key=spelt.__getitem__),)}


def _own(text: str, folded: str, start: int, index: _Index) -> Name | None:
    for length in index.lengths.get(folded[start], ()):
        piece = text[start : start + length]
        whole = index.whole.get(piece) or (
            length >= _SHORTEST_CASELESS and index.whole.get(folded[start : start + length])
        )
        if (cells := whole or index.partial.get(piece)) and len(piece) == length:
            end = _ends(text, start, start + length, strictly=not whole)
            if end:
                return Name(start, end, cells, bool(whole))
    return None


def _is_inside(text: str, at: int) -> bool:
    """Within a number such as 3.5, or a code such as K-21."""
    return text[at].isdigit() and bool(
        re.search(r"(?:\d[.,]|[A-Za-z]-)$", text[max(0, at - 2) : at])
    )


@lru_cache(maxsize=1)
def _korean_end() -> re.Pattern[str]:
    return re.compile(expanded("<ending>|쪽") + "|" + pattern("verb").pattern)


def _ends(text: str, start: int, end: int, strictly: bool = False) -> int:
    """Where the name ends, with an English plural; 0 if it only opens a longer word."""
    last, rest = text[end - 1], text[end : end + 2]
    if is_hangul(last):
        is_open = end - start > 1 and not strictly
        return end if is_open or _korean_end().match(text, end) else 0
    if last.isalpha() and re.match(r"s(?![A-Za-z])", rest) and text[start].islower():
        return end + 1
    joins = r"[A-Za-z\d]|[.,-]\d" if last.isdigit() else r"[A-Za-z\d]|-\d"
    return 0 if last.isalnum() and re.match(joins, rest) else end


def numbered(text: str, sheet: Sheet, values: Sequence[Mention]) -> Iterator[Name]:
    """Names that are numbers: a long one or a year anywhere, a short one after its header."""
    for value in values:
        said = text[value.start : value.end]
        if value.kind != "number" or value.reach > value.end or value.hedge:
            continue
        cells = {
            column.name: (said,)
            for column in sheet.texts
            if said in column.rows_of
            and (
                (said.isdigit() and len(said) >= _SHORTEST_SERIAL)
                or (YEAR.fullmatch(said) and "year" in read_header(column.name).says)
                or _follows_header(text, value.start, column.name)
            )
        }
        if cells:
            yield Name(value.start, value.end, cells)


def _follows_header(text: str, start: int, field: str) -> bool:
    joint = pattern("heads").search(text, max(0, start - 2), start)
    return text.endswith(f"{field} ", 0, start) or bool(
        joint and text.endswith(field, 0, joint.start())
    )


def look_alikes(text: str, sheet: Sheet, values: Sequence[Mention]) -> Iterator[Name]:
    """Names in the manner of a column's, such as 9대대 beside 1대대, or K-22 beside K-21."""
    for value in values:
        if value.kind != "identifier" and not (
            value.kind in ("number", "ordinal") and not value.unit
        ):
            continue
        start = value.start
        while start and is_hangul(text[start - 1]):
            start -= 1
        end = value.reach
        shape = _shape(text[start:end])
        for column in sheet.labels if shape != "0" else ():
            if (shapes := sheet.memory.get((_shape, column.name))) is None:
                shapes = {_shape(one) for cell in column.rows_of for one in _spellings(cell)}
                sheet.memory[_shape, column.name] = shapes
            if shape in shapes:
                yield Name(start, end, {column.name: (text[start:end],)}, foreign=True)
                break


def other_sides(text: str, sheet: Sheet) -> Iterator[Name]:
    """우군 for 아군, in a column of sides."""
    side = labelled("sides")
    for column in (one for one in sheet.labels if len(one.rows_of) == 2):
        cells = {label(side.fullmatch(cell)): cell for cell in column.rows_of}
        for word in side.finditer(text) if len(cells) == 2 and "" not in cells else ():
            if len(word[0]) > 1 and _OPENING.match(text, word.start()):
                yield Name(*word.span(), {column.name: (cells[label(word)],)}, whole=False)


def other_grids(text: str, sheet: Sheet) -> Iterator[Name]:
    """Map references, beside a column of them."""
    for column in sheet.labels:
        if _GRID.fullmatch(next(iter(column.rows_of), "")):
            for one in _GRID.finditer(text):
                yield Name(*one.span(), {column.name: (one[0],)}, foreign=True)


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _after_header(text: str, field: str) -> Iterator[Name]:
    """화랑부대, beside a column 부대, may be a name that the table lacks."""
    if len(field) > 1 and is_hangul(field[-1]):
        for word in re.finditer(rf"(?<![^\W_])[가-힣]{{2,6}}{re.escape(field)}", text):
            yield Name(*word.span(), {field: (word[0],)}, foreign=True, sure=False)


def stand_ins(text: str, sheet: Sheet, names: Sequence[Name]) -> Iterator[Name]:
    """Korean words that end as the cells of a column do, where none of those is named."""
    named = {field for name in names for field in name.cells}
    for column in sheet.labels:
        if column.name not in named and len(column.rows_of) > 1:
            yield from _after_header(text, column.name)
        cells = [
            cell for cell in list(column.rows_of)[:50] if len(cell) > 2 and is_hangul(cell[-1])
        ]
        if column.name in named or not cells or len({cell[-1] for cell in cells}) > 1:
            continue
        for word in WORD.finditer(text) if cells[0][-1] in text else ():
            own = stem(word[0])
            is_alike = own[-1] == cells[0][-1] and len(own) in map(len, cells)
            if is_alike and own not in column.name and pattern("topic").match(word[0], len(own)):
                yield Name(
                    word.start(), word.start() + len(own), {column.name: (own,)}, foreign=True
                )
