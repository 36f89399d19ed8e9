"""The cells behind each value of a report, read off the value's expression."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from sitrep.data.table import Table
from sitrep.facts.data import LATITUDE, LONGITUDE
from sitrep.facts.evaluation import evaluate, rows_of, select, series
from sitrep.facts.expressions import Call, Expression, Field, fields_in
from sitrep.facts.report import Report
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.interface.errors import InputError

Cell = tuple[int, str]  # its row from 0, and its field


@dataclass(frozen=True)
class Source:
    """The `cells` give the text at `[start:end]`. Those `consulted` only decide which cells do.

    `verdict` is empty for a name that was copied, and about which the checker has said nothing.
    """

    text: str
    start: int
    end: int
    verdict: str
    expression: str
    expected: str | None
    cells: frozenset[Cell]
    consulted: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Grounding:
    table: Table
    report: Report
    sources: list[Source]

    @cached_property
    def marks(self) -> dict[Cell, tuple[list[int], list[int]]]:
        """The values, numbered from 1, that each cell gives, and those that consult it."""
        marks: dict[Cell, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for number, source in enumerate(self.sources, 1):
            for role, cells in enumerate((source.cells, source.consulted)):
                for cell in cells:
                    marks[cell][role].append(number)
        return dict(marks)

    def values_from(self, field: str) -> list[str]:
        return [one.text for one in self.sources if any(name == field for _, name in one.cells)]


def ground(report: Report, sheet: Sheet) -> Grounding:
    found = []
    for one in report.statements:
        cells: tuple[frozenset[Cell], ...] = (frozenset(),)
        with suppress(InputError):
            cells = cells_behind(parse(one.expression), sheet) if one.expression else cells
        about = one.verdict, one.expression or "", one.expected
        found.append(Source(one.text, one.start, one.end, *about, *cells))
    for value in report.values:
        if value.field and value.row is not None:
            copied = frozenset([(value.row, value.field)])
            found.append(Source(value.text, value.start, value.end, "", value.field, None, copied))
    sources: list[Source] = []
    for source in found:  # where a statement and a value share their text, the statement stands
        if all(source.end <= other.start or other.end <= source.start for other in sources):
            sources.append(source)
    return Grounding(sheet.table, report, sorted(sources, key=lambda source: source.start))


def cells_behind(expression: Expression, sheet: Sheet) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Those that give its value, and those that are only consulted."""
    read = frozenset(_read(expression, sheet))
    giving = frozenset(_giving(expression, sheet))
    return giving, read - giving


def _giving(expression: Expression, sheet: Sheet) -> Iterator[Cell]:
    match expression:
        case Field(name, picks):
            rows = select(picks, sheet, name)
            # A count of rows has no column of its own. The first one stands for each row.
            yield from ((row, name or sheet.table.fields[0]) for row in rows)
        case Call("most" | "least", (Field(name) as field,)):
            best, rows = evaluate(expression, sheet), rows_of(field, sheet)
            own = zip(rows, series(field, sheet), strict=True)
            yield from ((row, name) for row, datum in own if best is not None and datum == best)
        case Call("most" | "least", (Field(name, picks), _)):
            yield from _giving(Field(name, (*picks, expression)), sheet)
        case Call("distance" | "bearing" | "path" as measure, _):
            has_rows = any(True for _ in fields_in(expression))
            rows = sheet.in_time_order(rows_of(expression, sheet) if has_rows else ())
            columns = [*sheet.having(LATITUDE)[:1], *sheet.having(LONGITUDE)[:1]]
            ends = rows if measure == "path" else (*rows[:1], *rows[-1:])
            yield from ((row, column.name) for row in ends for column in columns)
        case Call(_, arguments):
            for argument in arguments:
                yield from _giving(argument, sheet)


def _read(expression: Expression, sheet: Sheet) -> Iterator[Cell]:
    """A condition counts in the rows that it leaves. A superlative compares all before it."""
    for field in fields_in(expression):
        rows = select(field.picks, sheet, field.name)
        yield from ((row, field.name) for row in rows if field.name)
        for at, pick in enumerate(field.picks):
            if isinstance(pick, Call):
                compares = pick.name in ("most", "least")
                among = select(field.picks[:at], sheet, field.name) if compares else rows
                yield from ((row, one.name) for one in fields_in(pick) if one.name for row in among)
