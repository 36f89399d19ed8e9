"""The expression language's tree, and its text. `docs/expressions.md` is the reference."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce


@dataclass(frozen=True, slots=True)
class Literal:
    value: str | Decimal

    def __str__(self) -> str:
        if isinstance(self.value, Decimal):
            return f"{self.value:f}"
        return '"' + self.value.replace('"', '""') + '"'


@dataclass(frozen=True, slots=True)
class Field:
    """A column's cells in the rows that `picks` leave. The name "" is the rows themselves."""

    name: str
    picks: tuple[Pick, ...] = ()

    def __str__(self) -> str:
        is_bare = NAME.fullmatch(self.name) and self.name not in RESERVED
        name = (
            self.name if is_bare else f"`{self.name.replace('`', '``')}`" if self.name else "rows"
        )
        return name + "".join(f"[{pick}]" for pick in self.picks)


@dataclass(frozen=True, slots=True)
class Call:
    """A function, or an operator, with its arguments."""

    name: str
    arguments: tuple[Expression, ...]

    def __str__(self) -> str:
        if self.name == "in":
            return f"{self.arguments[0]} in ({', '.join(map(str, self.arguments[1:]))})"
        if self.name not in OPERATORS:
            return f"{self.name}({', '.join(map(str, self.arguments))})"
        left, right = self.arguments
        level = OPERATORS[self.name]
        return f"{_bracketed(left, level)} {self.name} {_bracketed(right, level + 1)}"


Expression = Literal | Field | Call
# `first`, `last` or `filled`; a row's number from 1; `most(x)` or `least(x)`; or a condition.
Pick = str | int | Call

NAME = re.compile(r"[^\W\d]\w*")
PLACES = ("first", "last", "filled")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "in")
OPERATORS = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5}
# The fewest and the most arguments of each.
FUNCTIONS = {
    **dict.fromkeys(("total", "mean", "count", "distinct", "list", "abs"), (1, 1)),
    **dict.fromkeys(("missing", "rising", "falling", "not", "all", "none"), (1, 1)),
    **dict.fromkeys(("most", "least", "tie", "duration"), (1, 2)),
    **dict.fromkeys(("distance", "path", "radius", "bearing", "changed"), (1, 1)),
    "moment": (2, 2),
}
RESERVED = (*PLACES, "rows", "and", "or", "in")
ROWS = Field("")

_CONDITIONS = (
    *COMPARISONS,
    "and",
    "or",
    "missing",
    "rising",
    "falling",
    "not",
    "all",
    "none",
    "tie",
    "changed",
)


def _bracketed(expression: Expression, level: int) -> str:
    is_looser = isinstance(expression, Call) and OPERATORS.get(expression.name, 9) < level
    return f"({expression})" if is_looser else str(expression)


def call(name: str, *arguments: Expression | int | Decimal | str) -> Call:
    """Plain numbers and texts among the arguments become literals."""
    return Call(
        name,
        tuple(
            one
            if isinstance(one, Literal | Field | Call)
            else Literal(Decimal(one) if isinstance(one, int) else one)
            for one in arguments
        ),
    )


def sum_of(parts: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: Call("+", (left, right)), parts)


def one_of(field: str, cells: tuple[str, ...]) -> Call:
    return call("=" if len(cells) == 1 else "in", Field(field), *cells)


def is_condition(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.name in _CONDITIONS


def is_rowwise(expression: Expression) -> bool:
    """Whether each row has a value of its own."""
    if isinstance(expression, Call):
        per_row = expression.name in OPERATORS or expression.name in ("abs", "not", "moment")
        is_span = expression.name == "duration" and len(expression.arguments) == 2
        return (per_row or is_span) and all(map(is_rowwise, expression.arguments))
    return True


def fields_in(expression: Expression) -> Iterator[Field]:
    """The columns whose cells give the value, not those that only pick rows."""
    if isinstance(expression, Field):
        yield expression
    elif isinstance(expression, Call):
        for argument in expression.arguments:
            yield from fields_in(argument)


def names_in(expression: Expression | Pick) -> Iterator[str]:
    """Every column that is read."""
    if isinstance(expression, Field):
        yield from filter(None, [expression.name])
        yield from (name for pick in expression.picks for name in names_in(pick))
    elif isinstance(expression, Call):
        yield from (name for argument in expression.arguments for name in names_in(argument))


def rewritten(expression: Expression, change: Callable[[Field], Expression]) -> Expression:
    if isinstance(expression, Call):
        return Call(expression.name, tuple(rewritten(one, change) for one in expression.arguments))
    return change(expression) if isinstance(expression, Field) else expression


def within(expression: Expression, picks: tuple[Pick, ...]) -> Expression:
    """The expression over the rows that `picks` leave."""
    if not picks:
        return expression
    return rewritten(expression, lambda field: Field(field.name, picks + field.picks))


def then(expression: Expression, *picks: Pick) -> Expression:
    """The expression with further picks after its own."""
    return rewritten(expression, lambda field: Field(field.name, field.picks + picks))


def size(expression: Expression | Pick) -> int:
    """Of two expressions that hold, the smaller is the simpler."""
    if isinstance(expression, Field):
        return 1 + sum(map(size, expression.picks))
    return 1 + sum(map(size, expression.arguments)) if isinstance(expression, Call) else 1
