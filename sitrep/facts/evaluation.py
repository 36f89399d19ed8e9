"""What an expression is worth on a sheet. One over a missing cell or a tie has no value: None."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from typing import Any

from sitrep.facts import geography
from sitrep.facts.cells import read_moment
from sitrep.facts.data import DAY, EXACT, Datum, Moment, Quantity, convert
from sitrep.facts.expressions import Call, Expression, Field, Literal, Pick, fields_in, is_rowwise
from sitrep.facts.forms import plain
from sitrep.facts.sheet import Rows, Sheet
from sitrep.facts.yearless import read_yearless

Series = Sequence[Datum | None]

_ORDERS: Mapping[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_ARITHMETIC = {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply, "/": operator.truediv}


def evaluate(expression: Expression, sheet: Sheet) -> Datum | None:
    if len(sheet.rows) < 4:
        return _value(expression, sheet, sheet.rows)
    if expression not in sheet.memory:
        sheet.memory[expression] = _value(expression, sheet, sheet.rows)
    return sheet.memory[expression]


def holds(condition: Expression, sheet: Sheet) -> bool:
    return evaluate(condition, sheet) is True


def select(picks: tuple[Pick, ...], sheet: Sheet, field: str = "") -> Rows:
    """The rows that the picks leave. `filled` looks at `field`."""
    if not picks:
        return sheet.rows
    key = picks, field if "filled" in picks else ""
    if (rows := sheet.memory.get(key)) is None:
        rows = _picked(picks[-1], select(picks[:-1], sheet, field), sheet, field)
        sheet.memory[key] = rows
    return rows


def rows_of(expression: Expression, sheet: Sheet) -> Rows:
    """The rows of the expression's first field."""
    field = next(fields_in(expression), None)
    return select(field.picks, sheet, field.name) if field else ()


def series(expression: Expression, sheet: Sheet, rows: Rows | None = None) -> Series:
    """Its value in each of its rows."""
    rows = sheet.rows if rows is None else rows
    if isinstance(expression, Field):
        own = _rows(expression, sheet, rows)
        if not (column := sheet.columns.get(expression.name)):
            return [None if expression.name else True] * len(own)
        data = column.data
        return [data[row] for row in own]
    if isinstance(expression, Literal) or not is_rowwise(expression):
        return [_value(expression, sheet, sheet.rows)] * len(rows)
    return _combined(expression, sheet, rows)


def _combined(expression: Call, sheet: Sheet, rows: Rows) -> Series:
    columns = [series(one, sheet, rows) for one in expression.arguments]
    return [_applied(expression.name, own) for own in zip(*columns, strict=False)]


def _rows(field: Field, sheet: Sheet, rows: Rows) -> Rows:
    if rows is sheet.rows:
        return select(field.picks, sheet, field.name)
    for pick in field.picks:
        rows = _picked(pick, rows, sheet, field.name)
    return rows


def _picked(pick: Pick, rows: Rows, sheet: Sheet, field: str) -> Rows:
    if isinstance(pick, int):
        return rows[pick - 1 : pick]
    if pick == "filled":
        cells = series(Field(field), sheet, rows)
        return tuple(row for row, cell in zip(rows, cells, strict=True) if cell is not None)
    if isinstance(pick, str):
        return sheet.in_time_order(rows)[slice(1) if pick == "first" else slice(-1, None)]
    if pick.name in ("most", "least"):
        return tuple(sorted(row for own in _leaders(pick, sheet, rows) for row in own))
    match pick:
        case Call("changed", (argument,)):
            return _changes(argument, sheet, rows)
        case Call("=" | "in", (Field(name, ()), *given)) if name in sheet.columns:
            column = sheet.columns[name]
            wanted = {one.value for one in given if isinstance(one, Literal)}
            is_named = all(isinstance(one, Literal) and isinstance(one.value, str) for one in given)
            if column.is_text and is_named:
                if len(wanted) == 1 and rows is sheet.rows and not sheet.total_rows:
                    return tuple(column.rows_of.get(str(*wanted), ()))
                return tuple(
                    row for row in rows if column.cells[row] and column.cells[row] in wanted
                )
    if is_rowwise(pick) or pick.name in _ORDERS:
        return tuple(
            r for r, own in zip(rows, _combined(pick, sheet, rows), strict=False) if own is True
        )
    return tuple(row for row in rows if _value(pick, sheet, (row,)) is True)


def _changes(expression: Expression, sheet: Sheet, rows: Rows) -> Rows:
    """The rows whose value differs from the last that was given before them."""
    ordered = sheet.in_time_order(rows)
    data = zip(ordered, series(expression, sheet, ordered), strict=False)
    given = [(row, datum) for row, datum in data if datum is not None]
    return tuple(sorted(b[0] for a, b in pairwise(given) if _shared([a[1], b[1]]) is None))


def _leaders(pick: Call, sheet: Sheet, rows: Rows) -> list[list[int]]:
    """The rows of each that has most or least: of each row, or of each name by its total."""
    sizes = _sizes(pick.arguments[0], sheet, rows)
    if first := next(fields_in(pick.arguments[0]), None):
        rows = _rows(first, sheet, rows)
    names = series(pick.arguments[1], sheet, rows) if len(pick.arguments) > 1 else rows
    if not sizes or None in names:
        return []
    groups: dict[Any, list[int]] = defaultdict(list)
    totals: dict[Any, Any] = defaultdict(int)
    for row, name, amount in zip(rows, names, sizes, strict=False):
        groups[name].append(row)
        totals[name] += amount
    best = (min if pick.name == "least" else max)(totals.values())
    return [groups[name] for name, total in totals.items() if total == best]


def _sizes(expression: Expression, sheet: Sheet, rows: Rows) -> list[Any]:
    """What orders each row's value; nothing if one is missing."""
    data = series(expression, sheet, rows)
    if isinstance(expression, Field) and data and isinstance(data[0], Moment):
        instants = sheet.instants(sheet.columns[expression.name])
        sizes: list[Any] = [instants[row] for row in _rows(expression, sheet, rows)]
    else:
        sizes = [_size(one) for one in data]
    return [] if any(one is None for one in sizes) else sizes


def _size(datum: Datum | None) -> Decimal | int | None:
    if isinstance(datum, Moment):
        return datum.instant
    return datum.number if isinstance(datum, Quantity) else 1 if datum is True else None


def _value(expression: Expression, sheet: Sheet, rows: Rows) -> Datum | None:
    if isinstance(expression, Literal):
        own = expression.value
        return own if isinstance(own, str) else Quantity(own)
    if isinstance(expression, Field):
        return _shared(series(expression, sheet, rows))
    name, arguments = expression.name, expression.arguments
    if name in ("distance", "path", "radius", "bearing"):
        first = next(fields_in(expression), None)
        return geography.measure(name, sheet, _rows(first, sheet, rows) if first else ())
    if name == "changed":
        return bool(_changes(arguments[0], sheet, rows))
    if name == "tie":
        leaders = _leaders(expression, sheet, rows)
        return len(leaders) > 1 if leaders else None
    if name in ("most", "least") and len(arguments) > 1:
        leaders = _leaders(expression, sheet, rows)
        return _value(Call("total", arguments[:1]), sheet, tuple(leaders[0])) if leaders else None
    if name in ("most", "least", "rising", "falling") or (
        name == "duration" and len(arguments) == 1
    ):
        return _by_order(name, arguments[0], sheet, rows)
    if name in ("total", "mean", "count", "distinct", "list", "missing", "all", "none"):
        data = series(arguments[0], sheet, rows)
        is_unknown = name == "total" and any("filled" in f.picks for f in fields_in(expression))
        return None if is_unknown and not data else _aggregate(name, data)
    return _applied(name, [_value(one, sheet, rows) for one in arguments])


def _shared(data: Series) -> Datum | None:
    """A field's plain value is the one that all its rows have."""
    first = data[0] if data else None
    key = first[:2] if isinstance(first, tuple) else first
    return first if all((o[:2] if isinstance(o, tuple) else o) == key for o in data) else None


def _by_order(name: str, argument: Expression, sheet: Sheet, rows: Rows) -> Datum | None:
    if name in ("rising", "falling"):
        rows = sheet.in_time_order(rows)
    if not (sizes := _sizes(argument, sheet, rows)):
        return None
    if name == "duration":
        return Quantity(Decimal(max(sizes) - min(sizes)), "s") if len(sizes) > 1 else None
    if name in ("rising", "falling"):
        steps = list(pairwise(sizes if name == "rising" else sizes[::-1]))
        return all(a <= b for a, b in steps) and any(a < b for a, b in steps)
    return series(argument, sheet, rows)[sizes.index((max if name == "most" else min)(sizes))]


def _aggregate(name: str, data: Series) -> Datum | None:
    filled = [one for one in data if one is not None]
    if name == "count":
        return Quantity(Decimal(len(filled)))
    if name == "missing":
        return len(filled) < len(data) or not data
    if len(filled) < len(data):
        return None
    if name in ("distinct", "list"):
        names = dict.fromkeys(map(plain, filled))
        return Quantity(Decimal(len(names))) if name == "distinct" else ", ".join(names) or None
    if name in ("all", "none"):
        truths = [bool(one.number if isinstance(one, Quantity) else one) for one in filled]
        return all(truths) if name == "all" else not any(truths)
    amounts = [one for one in filled if isinstance(one, Quantity)]
    if len(amounts) < len(filled) or (name == "mean" and not amounts):
        return None
    if len(amounts) == 1:
        return amounts[0]
    total = reduce(EXACT.add, (one.number for one in amounts), Decimal(0))
    return Quantity(
        total / len(amounts) if name == "mean" else total, amounts[0].unit if amounts else ""
    )


def _applied(name: str, values: Series) -> Datum | None:
    if name in ("and", "or"):
        decisive = name == "or"
        return (
            decisive
            if any(v is decisive for v in values)
            else None
            if None in values
            else not decisive
        )
    left, *others = values
    if left is None or any(one is None for one in others):
        return None
    if name == "not":
        return left is False
    if name == "abs":
        return Quantity(abs(left.number), left.unit) if isinstance(left, Quantity) else None
    if name == "in":
        return any(_applied("=", [left, one]) for one in others)
    right = others[0]
    if name == "moment":
        if not (isinstance(left, Moment) and isinstance(right, Moment)):
            return None
        return Moment(left.day, right.seconds, f"{left.typed} {right.typed}")
    if isinstance(left, Quantity) and isinstance(right, Quantity):
        return _calculated(name, left, right)
    if isinstance(left, Moment):
        if isinstance(right, str):
            right = read_moment(right, True) or read_yearless(right)
        return _between(name, left, right)
    return (
        _ORDERS[name](plain(left), plain(right))
        if name in ("=", "!=") and right is not None
        else None
    )


def _calculated(name: str, left: Quantity, right: Quantity) -> Datum | None:
    same = convert(right, left.unit)
    if name in ("*", "/") and same is None:
        number = (
            None
            if name == "/" and not right.number
            else _ARITHMETIC[name](left.number, right.number)
        )
        return None if number is None else Quantity(number)
    if same is None or (name == "/" and not same) or name == "duration":
        return None
    if name in _ORDERS:
        return _ORDERS[name](left.number, same)
    unit = "ratio" if name == "/" and (right.unit or not left.unit) else left.unit or right.unit
    return Quantity(_ARITHMETIC[name](left.number, same), unit)


def _between(name: str, left: Moment, right: Datum | None) -> Datum | None:
    if not isinstance(right, Moment):
        return None
    if left.day and right.day:
        apart = right.instant - left.instant
    elif left.seconds is not None and right.seconds is not None:
        apart = right.seconds - left.seconds
        apart += DAY * (apart < 0 and name == "duration")  # it ends after midnight
    else:
        return None
    if name == "duration":
        return Quantity(Decimal(apart), "s")
    return _ORDERS[name](0, apart) if name in _ORDERS else None
