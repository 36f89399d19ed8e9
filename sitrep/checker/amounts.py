"""A measure's value for some rows: their total, or that of one of them."""

from sitrep.checker.measures import column_of
from sitrep.checker.picks import Picks
from sitrep.facts.agreement import agrees
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import evaluate, rows_of, select, series
from sitrep.facts.expressions import Call, Expression, call, is_rowwise, names_in, sum_of, within
from sitrep.facts.language import pattern
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet, adds_up

_MOST_HOLDERS = 24


def is_amount(measure: Expression, sheet: Sheet, unit: str = "") -> bool:
    column = column_of(measure, sheet)
    if isinstance(measure, Call) and measure.name == "/":
        return False
    return adds_up((column.role.dimension if column else "") or dimension(unit))


def says(measure: Expression, *parts: str) -> bool:
    """Whether a header of the measure has a word for one of these parts."""
    return any(pattern(part, "parts").search(n) for part in parts for n in names_in(measure))


def adds_up_in_time(measure: Expression, sheet: Sheet, unit: str = "") -> bool:
    """Losses do. A level or a stock adds up only over its holders."""
    return is_amount(measure, sheet, unit) and not says(measure, "level", "stock")


def amount(measure: Expression, picks: Picks, sheet: Sheet, unit: str = "") -> Expression:
    """The measure's one value for these rows: their total, if there are several and it has one."""
    own = within(measure, picks)
    is_several = is_rowwise(measure) and len(rows_of(own, sheet)) != 1
    if not is_several or not is_amount(measure, sheet, unit):
        return own
    return held(measure, picks, sheet) or call("total", own)


def held(measure: Expression, picks: Picks, sheet: Sheet) -> Expression | None:
    """A stock that is counted again and again adds up over each holder's last row alone."""
    if not sheet.clock or not says(measure, "stock"):
        return None
    rows = sheet.in_time_order(select(picks, sheet))
    last = {tuple(one.cells[row] for one in sheet.holders): row for row in rows}
    if len(last) == len(rows) or len({sheet.clock[row] for row in rows}) == 1:
        return None
    if len(last) == 1:
        return within(measure, (*picks, "last"))
    if len(last) > _MOST_HOLDERS:
        return within(measure, picks)
    return sum_of([within(measure, (sheet.place_of(row),)) for row in last.values()])


def some_row(measure: Expression, picks: Picks, value: Mention, sheet: Sheet) -> list[Expression]:
    """The measure in the first of these rows that agrees with the value, if one does."""
    own = within(measure, picks)
    for row, datum in zip(rows_of(own, sheet), series(own, sheet), strict=False):
        if agrees(value, datum):
            return [
                own if evaluate(own, sheet) == datum else within(measure, (sheet.place_of(row),))
            ]
    return []
