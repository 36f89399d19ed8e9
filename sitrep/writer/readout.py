"""A draft that needs no model: the table read out field by field."""

from sitrep.checker.readouts import BLANK, NEXT
from sitrep.data.table import Table
from sitrep.facts.expressions import Field
from sitrep.facts.report import Report, Statement, Value


def read_out(table: Table) -> Report:
    """`field: cell → cell, field: cell.` A cell that every row has is said once."""
    text = ""
    values, statements = [], []
    for field in table.fields:
        cells = table.column(field)
        separator = f"{', ' if text else ''}{field}: "
        for row, cell in enumerate(cells if len(set(cells)) > 1 else filter(None, cells[:1])):
            text += separator
            if cell:
                span, own = (len(text), len(text) + len(cell)), Field(field, (row + 1,))
                values.append(Value(cell, *span, field, row))
                statements.append(Statement(cell, *span, "proved", str(own)))
            text, separator = text + (cell or BLANK), NEXT
    text = text and f"{text}."
    return Report(text, tuple(values), statements=tuple(statements), written_by="read_out")
