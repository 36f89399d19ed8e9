"""Judges a table that is read out field by field, where each cell's place says which it is."""

from collections.abc import Iterator

from sitrep.facts.cells import read_quantity
from sitrep.facts.expressions import Field
from sitrep.facts.report import Flag, Report, Ruling, Statement, Value
from sitrep.facts.sheet import Sheet

NEXT, BLANK = " → ", "-"

Place = tuple[str, int, int, str]  # the field, the row, where it starts, and what stands there


def as_read_out(text: str, sheet: Sheet) -> Report | None:
    """None unless the text has that form throughout. One with no arrow is prose like any other,
    unless it quotes its cells to the letter."""
    if not text.endswith(".") or not (places := _places(text[:-1], sheet)):
        return None
    values, statements, flags = [], [], []
    for field, row, start, said in places:
        cell, span = sheet.columns[field].cells[row], (start, start + len(said))
        own = str(Field(field, (row + 1,)))
        if said == (cell or BLANK):
            values += [Value(said, *span, field, row)] * bool(cell)
            statements += [Statement(said, *span, "proved", own)] * bool(cell)
        elif NEXT not in text or ". " in said:
            return None
        elif (verdict := _verdict(said, cell)) == "contradicted":
            statements.append(Statement(said, *span, verdict, own, cell or BLANK))
            kind = "unsupported_name" if sheet.columns[field].is_text else "unsupported_number"
            why = f"{said} is contradicted: the table gives {cell or 'a blank'}, as {own}."
            flags.append(Flag(kind, why, said))
        else:
            statements.append(Statement(said, *span, verdict, own))
    return Report(text, tuple(values), tuple(dict.fromkeys(flags)), statements=tuple(statements))


def _verdict(said: str, cell: str) -> Ruling:
    """The same number in another form may have gained a unit that the cell lacks."""
    ours, theirs = read_quantity(said), read_quantity(cell)
    return "unchecked" if ours and theirs and ours.number == theirs.number else "contradicted"


def _places(text: str, sheet: Sheet) -> list[Place]:
    fields = [name for name, column in sheet.columns.items() if column.rows_of]
    places: list[Place] = []
    at = 0
    for field, following in zip(fields, [*fields[1:], None], strict=False):
        if not text.startswith(opening := f"{', ' * bool(at)}{field}: ", at):
            return []
        start = at + len(opening)
        at = text.find(f", {following}: ", start) if following else len(text)
        own = list(_cells(field, text[start:at], start)) if at > start else []
        is_shared = len(own) == 1 and len(set(sheet.columns[field].cells)) == 1
        if not is_shared and len(own) != len(sheet.table.rows):
            return []
        places += own
    return places


def _cells(field: str, text: str, start: int) -> Iterator[Place]:
    for row, said in enumerate(text.split(NEXT)):
        yield field, row, start, said
        start += len(said) + len(NEXT)
