"""Where in its table a value comes from."""

from sitrep.facts.evaluation import evaluate, rows_of, series
from sitrep.facts.expressions import Call, Expression, Field, fields_in
from sitrep.facts.forms import plain
from sitrep.facts.report import Value
from sitrep.facts.sheet import Sheet

_NAMES = {"total": "total", "least": "minimum", "most": "maximum"}


def traced(text: str, start: int, expression: Expression, form: str, sheet: Sheet) -> Value:
    """`text` is the expression's value in this form."""
    field = next(fields_in(expression), Field(""))
    datum, rows, how = evaluate(expression, sheet), rows_of(expression, sheet), str(expression)
    row = None
    match expression:
        case Field():
            how, row = "", rows[0] if rows else None
        case Call("count", (Field("", ()),)):
            how = "row count"
        case Call(name, (Field(),)) if name in _NAMES:
            how = _NAMES[name] if len(rows) > 1 else ""
            if datum is not None and (name != "total" or len(rows) == 1):
                row = rows[list(series(field, sheet)).index(datum)]
    form = "" if datum is not None and text == plain(datum) else form
    derived = ", ".join(filter(None, (how, form))) or None
    return Value(text, start, start + len(text), field.name or None, row, derived)
