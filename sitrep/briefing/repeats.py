"""Which of an exercise's reports say the same again, and which correct another."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, filterfalse

from sitrep.briefing.contents import Item
from sitrep.facts.language import pattern
from sitrep.facts.scanner import scan
from sitrep.facts.sheet import Sheet

_MOMENTS = ("time", "date", "weekday")
_WORD = re.compile(r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?", re.ASCII)
_FIGURE = re.compile(r"[-+\d\s.,:TZ]*")
_MOST_TRACED = 200
_OF_CORRECTION = 2  # the least that one weighs: as much as a change of state


def gist(item: Item) -> tuple[str, ...]:
    """What a report says, apart from when. Of a routine one, also apart from whom it is about."""
    text = item.report.text
    for mention in reversed(scan(text)):
        if mention.kind in _MOMENTS:
            text = f"{text[: mention.start]}\0{text[mention.end :]}"
    times = Sheet(item.table).having("time", "date") if item.author == "read_out" else ()
    for cell in {cell for column in times for cell in column.cells if cell}:
        text = text.replace(cell, "\0")
    for name in () if item.importance.weight else item.importance.entities:
        # With its particle, and never as a part of a longer name or number.
        text = re.sub(rf"(?<![\w.]){re.escape(name)}[은는이가]?(?![\w.])", "\0", text)
    return item.source, item.table.report_type, *text.split()


def corrected_reports(items: Mapping[int, Item]) -> tuple[dict[int, int], dict[int, float]]:
    """The report that each correction replaces, where that is beyond doubt, and every report's
    weight. A correction weighs more than any report that it may be about."""
    weights = {place: item.importance.weight for place, item in items.items()}
    by_id = {(item.source, item.table.report_id): place for place, item in items.items()}
    corrections = [place for place, item in items.items() if _is_correction(item)]
    about: dict[int, list[int]] = {}
    corrects: dict[int, int] = {}
    sheets = {p: Sheet(i.table) for p, i in items.items()} if corrections else {}
    by_name = defaultdict(list)
    for place, sheet in sheets.items():
        for name in _names(sheet):
            by_name[name].append(place)
    for count, place in enumerate(corrections):
        item = items[place]
        ids = [item.importance.corrects] if item.importance.corrects else _ids_in(item)
        about[place] = [p for one in ids if (p := by_id.get((item.source, one), place)) != place]
        is_sure = len(about[place]) == 1
        if not (about[place] or item.importance.corrects) and count < _MOST_TRACED:
            about[place], is_sure = _by_content(place, items, sheets, by_name)
        if is_sure and not _leads_to(about[place][0], place, corrects):
            corrects[place] = about[place][0]
    for place in (*corrections, *corrections):  # twice, for a correction of a later one
        heavier = (weights[other] + 1e-6 for other in about[place])
        weights[place] = max(weights[place], _OF_CORRECTION, *heavier)
    return corrects, weights


def _said(item: Item) -> str:
    """The report, and the cells that are no number or time."""
    cells = set(chain.from_iterable(item.table.rows))
    return "\n".join((item.report.text, *sorted(filterfalse(_FIGURE.fullmatch, cells))))


def _is_correction(item: Item) -> bool:
    """A read-out has its headers in it, which say nothing of one table."""
    text = _said(item)[len(item.report.text) * (item.author == "read_out") :]
    return bool(item.importance.corrects or pattern("correction").search(text))


def _ids_in(item: Item) -> list[str]:
    """A bare number could be an amount."""
    words = dict.fromkeys(_WORD.findall(_said(item)))
    return [word for word in words if any(map(str.isalpha, word))]


def _names(sheet: Sheet) -> set[tuple[str, str]]:
    return {(column.name, cell) for column in sheet.texts for cell in column.rows_of}


def _by_content(
    place: int,
    items: Mapping[int, Item],
    sheets: Mapping[int, Sheet],
    by_name: Mapping[tuple[str, str], list[int]],
) -> tuple[list[int], bool]:
    """The earlier reports that share most names with a correction. It is sure of one that has all
    its names, and the only one with a value that the correction quotes and does not hold itself."""
    item, shared = items[place], defaultdict[int, int](int)
    names = {one for one in _names(sheets[place]) if not pattern("correction").search(one[1])}
    for name in names:
        for other in by_name[name]:
            if items[other].source == item.source and _is_before(other, place, sheets):
                shared[other] += 1
    most = max(shared.values(), default=0)
    closest = [other for other, count in shared.items() if count == most]
    quoted = {one.number for one in scan(_said(item)) if one.kind == "number" and not one.weak}
    quoted -= _numbers(sheets[place])
    quoting = [other for other in closest if quoted & _numbers(sheets[other])]
    return quoting or closest, len(quoting) == 1 and most == len(names)


def _numbers(sheet: Sheet) -> set[object]:
    return {one[0] for column in sheet.numbers for one in column.data if isinstance(one, tuple)}


def _is_before(one: int, other: int, sheets: Mapping[int, Sheet]) -> bool:
    first, second = (min(filter(None, sheets[at].clock or ()), default=0) for at in (one, other))
    return (first, one) < (second, other) if first and second else one < other


def _leads_to(start: int, place: int, corrects: Mapping[int, int]) -> bool:
    while start in corrects and start != place:
        start = corrects[start]
    return start == place
