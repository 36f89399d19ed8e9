"""The expressions that could stand behind a value of a report, simplest first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from sitrep.checker.amounts import is_amount
from sitrep.checker.picks import Picks
from sitrep.checker.senses import measures_of
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import (
    ROWS,
    Call,
    Expression,
    Field,
    Literal,
    Pick,
    call,
    one_of,
    within,
)
from sitrep.facts.sheet import Sheet

# The picks that stand for a cell that a report names, by field and cell. None: it stays a word.
Named = Mapping[tuple[str, str], Picks | None]

_MOST_PLACES, _MOST_RANKED, _MOST_GROUPS = 6, 4, 8
_AGGREGATES = ("total", "mean", "most", "least", "count", "distinct", "list", "missing", "all")


class Pool:
    """The ways to pick rows, and to compute a number, in one type's tables."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        several = [sheet for sheet in sheets if len(sheet.rows) > 1]
        self._repeated = {
            column.name
            for sheet in several
            for column in sheet.texts
            if 1 < len(column.rows_of) < len(sheet.rows)
        }
        self._groups = _groups(several)
        self._picks: dict[tuple[str, tuple[str, ...]], list[Picks]] = {}

    def ranking(self, name: str, measure: Expression, field: str, sheet: Sheet) -> Call:
        """Where one name can have several rows, their amounts add up."""
        is_summed = field in self._repeated and is_amount(measure, sheet)
        return call(name, measure, Field(field)) if is_summed else call(name, measure)

    def picks(self, field: str, sheet: Sheet) -> list[Picks]:
        if len(sheet.rows) == 1:
            return [()]
        numbers = tuple(column.name for column in sheet.numbers[:_MOST_RANKED])
        if (field, numbers) not in self._picks:
            ranks = [
                self.ranking(name, Field(own), field, sheet)
                for name in ("most", "least")
                for own in numbers
            ]
            places: list[Pick] = [1, "first", "last", *range(2, _MOST_PLACES + 1)]
            if field in sheet.columns and sheet.columns[field].is_text:
                places.sort(key=lambda place: isinstance(place, str))  # names are listed by row
            if self._groups:
                ranks = [call(rank.name, rank.arguments[0]) for rank in ranks]
                filled = [call(">=", Field(own), 0) for own in numbers[:1]]
                ranked = [
                    (*group, *filled, rank)
                    for group in self._groups
                    for rank in ranks[: _MOST_RANKED + 1]
                ]
                self._picks[field, numbers] = [(), *self._groups, *ranked]
            else:
                blanks = [call("missing", Field(own)) for own in numbers]
                tied = [(rank, place) for rank in ranks[:_MOST_RANKED] for place in (1, 2, 3)]
                self._picks[field, numbers] = [
                    (),
                    ("filled",),
                    *((own,) for own in (*places, *ranks, *blanks)),
                    *tied,
                ]
        return self._picks[field, numbers]

    def cells(self, fields: Sequence[str], sheet: Sheet) -> Iterator[Expression]:
        return (Field(field, picks) for field in fields for picks in self.picks(field, sheet))

    def computed(self, sheet: Sheet) -> Iterator[Expression]:
        """Numbers that no one cell gives."""
        measures, times = measures_of(sheet), [Field(one.name) for one in sheet.having("time")]
        if len(sheet.rows) == 1:
            yield from (one for one in measures if not isinstance(one, Field))
        else:
            yield call("count", ROWS)
            yield from (call("distinct", Field(column.name)) for column in sheet.texts)
            yield from (
                call(name, one) for name in ("total", "most", "least", "mean") for one in measures
            )
            yield from (call("duration", time) for time in times)
            yield call("distance", ROWS)
        yield from (call("duration", *both) for both in combinations(times, 2))


def _groups(sheets: Sequence[Sheet]) -> list[Picks]:
    """In tables with rows that sum up others, the categories that every table has."""
    if not sheets or not all(sheet.summaries for sheet in sheets[:5]):
        return []
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sheet in sheets:
        for column in sheet.texts:
            seen[column.name].update(column.rows_of.keys())
    always = [
        (field, cell) for field, own in seen.items() for cell, n in own.items() if n == len(sheets)
    ]
    return [(one_of(field, (cell,)),) for field, cell in always[:_MOST_GROUPS]]


def generalized(
    expression: Expression, named: Named, sheet: Sheet, is_aggregated: bool = False
) -> Expression | None:
    """The checker's expression, with each of this table's names replaced by what picks it."""
    if isinstance(expression, Literal):
        return expression
    if isinstance(expression, Call):
        inside = expression.name in _AGGREGATES or is_aggregated
        own = [generalized(one, named, sheet, inside) for one in expression.arguments]
        return None if None in own else Call(expression.name, tuple(filter(None, own)))
    picks: list[Pick] = []
    for at, pick in enumerate(expression.picks):
        match pick:
            case Call("=", (Field(field, ()), Literal(str(cell)))):
                if (
                    (field, cell) not in named
                    and field in sheet.columns
                    and cell in sheet.columns[field].rows_of
                ):
                    return None
                stand_in = named.get((field, cell))
                picks += [pick] if stand_in is None else stand_in
            case Call("in"):
                if len(select(expression.picks[: at + 1], sheet)) < len(sheet.rows):
                    return None
            case Call(_, (Field(), Literal(str()))) | int():
                return None
            case Call("=", (Field(field, ()), Literal())) if (
                sheet.columns[field].role.kind != "number"
            ):
                return None
            case _:
                picks.append(pick)
    own_field = within(Field(expression.name), tuple(picks))
    is_summed = any(
        isinstance(p, Call) and p.name in ("most", "least") and len(p.arguments) > 1 for p in picks
    )
    is_number = (
        expression.name in sheet.columns and sheet.columns[expression.name].role.kind == "number"
    )
    return call("total", own_field) if is_summed and is_number and not is_aggregated else own_field
