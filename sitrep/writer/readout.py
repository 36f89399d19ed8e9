"""A draft that needs no model: the table read out field by field."""

from sitrep.facts.expressions import Field
from sitrep.facts.report import Report, Statement, Value
from sitrep.table import Table


def read_out(table: Table) -> Report:
    """`field: cell → cell, field: cell.` A cell that repeats the one above it is said once."""
    text = ""
    values, statements = [], []
    for field in table.fields:
        separator, previous = f"{', ' if text else ''}{field}: ", ""
        for row, cell in enumerate(table.column(field)):
            if cell and cell != previous:
                text += separator
                span, own = (len(text), len(text) + len(cell)), Field(field, (row + 1,))
                values.append(Value(cell, *span, field, row))
                statements.append(Statement(cell, *span, "proved", str(own)))
                text += cell
                separator, previous = " → ", cell
    text = text and f"{text}."
    return Report(text, tuple(values), statements=tuple(statements), written_by="read_out")
