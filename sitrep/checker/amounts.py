"""A measure's value for some rows: their total, or that of one of them."""

from sitrep.checker.measures import column_of
from sitrep.checker.scopes import Picks
from sitrep.facts.agreement import agrees
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import evaluate, rows_of, series
from sitrep.facts.expressions import Call, Expression, call, is_rowwise, within
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet, adds_up


def is_amount(measure: Expression, sheet: Sheet, unit: str = "") -> bool:
    column = column_of(measure, sheet)
    if isinstance(measure, Call) and measure.name == "/":
        return False
    return adds_up((column.role.dimension if column else "") or dimension(unit))


def amount(measure: Expression, picks: Picks, sheet: Sheet, unit: str = "") -> Expression:
    """The measure's one value for these rows: their total, if there are several and it has one."""
    own = within(measure, picks)
    is_several = is_rowwise(measure) and len(rows_of(own, sheet)) != 1
    return call("total", own) if is_several and is_amount(measure, sheet, unit) else own


def some_row(measure: Expression, picks: Picks, value: Mention, sheet: Sheet) -> list[Expression]:
    """The measure in the first of these rows that agrees with the value, if one does."""
    own = within(measure, picks)
    for row, datum in zip(rows_of(own, sheet), series(own, sheet), strict=False):
        if agrees(value, datum):
            return [
                own
                if evaluate(own, sheet) == datum
                else within(measure, (sheet.rows.index(row) + 1,))
            ]
    return []
