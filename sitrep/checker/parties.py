"""Who did what to whom, in a table with a column for each: attacker and target, from and to."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from sitrep.checker.names import Name
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.roles import read_header
from sitrep.facts.sheet import Sheet

_PAIRS = (("actor", "patient"), ("origin", "destination"))


def cast(text: str, start: int, end: int, names: Sequence[Name], sheet: Sheet) -> None:
    """Gives each name of a clause the column that its grammar picks. One that this column lacks
    becomes foreign to it."""
    for part, first, second in _parties(sheet):
        own = [name for name in names if not name.foreign and name.cells.keys() & {first, second}]
        is_passive = bool(pattern("passive").search(text, start, end))
        sides = [
            _leads(text, name, own, is_passive) if part == "actor" else _departs(text, name)
            for name in own
        ]
        for name, side in zip(own, sides, strict=True):
            if side is None:
                continue
            field = first if side else second
            if field not in name.cells:
                # A subject alone may undergo what its verb says, as in "took eight hits".
                name.foreign, name.sure = True, (not side) in sides
            name.cells = {field: name.cells.get(field) or next(iter(name.cells.values()))}


def is_either(name: Name, sheet: Sheet) -> bool:
    """Whether it stands in the columns of both parties, and no grammar has picked one."""
    return any(name.cells.keys() >= set(fields) for _, *fields in _parties(sheet))


def _parties(sheet: Sheet) -> list[tuple[str, str, str]]:
    if _parties not in sheet.memory:
        sheet.memory[_parties] = list(_found(sheet))
    return sheet.memory[_parties]


def _found(sheet: Sheet) -> Iterator[tuple[str, str, str]]:
    says = {column.name: read_header(column.name).says for column in sheet.texts}
    for first, second in _PAIRS:
        firsts = [name for name, own in says.items() if first in own and second not in own]
        seconds = [name for name, own in says.items() if second in own]
        if len(firsts) == len(seconds) == 1:
            yield first, firsts[0], seconds[0]


def twins(sheet: Sheet) -> set[str]:
    """Columns that share names, and whose headers do not say which is which."""
    told = {field for _, *fields in _parties(sheet) for field in fields}
    return {
        one.name
        for one, other in permutations(sheet.texts[:12], 2)
        if one.name not in told and not one.rows_of.keys().isdisjoint(other.rows_of)
    }


def _leads(text: str, name: Name, names: Sequence[Name], is_passive: bool) -> bool | None:
    """Whether the name acts, or is acted on. None if its grammar does not say."""
    if "→" in text[max(0, name.start - 2) : name.end + 2] and len(names) == 2:
        return name is names[0]
    if any(stands_before("leads_fire", text, one.start) for one in names):
        return stands_before("leads_fire", text, name.start)
    if is_hangul(text[name.end : name.end + 1]):
        if pattern("against").match(text, name.end):
            return False
        if pattern("undergone").search(text, max(0, name.start - 6), name.start):
            return False
        if pattern("done_by").match(text, name.end):
            return True
        if pattern("subject").match(text, name.end):
            return not is_passive
        if pattern("object").match(text, name.end):
            return False
        return is_passive if pattern("dative").match(text, name.end) else None
    if not text[name.start : name.end + 2].isascii() or text.startswith(("'", "’"), name.end):
        return None
    if stands_before("leads_by", text, name.start):
        return True
    if name is names[0]:
        return None if stands_before("leads_object", text, name.start) else not is_passive
    is_listed = any(pattern("and").fullmatch(text, one.end, name.start) for one in names)
    return (
        None if is_listed or is_passive or stands_before("leads_than", text, name.start) else False
    )


def _departs(text: str, name: Name) -> bool | None:
    if pattern("from").match(text, name.end) or stands_before("leads_from", text, name.start):
        return True
    if pattern("to").match(text, name.end) or stands_before("leads_to", text, name.start):
        return False
    return None
