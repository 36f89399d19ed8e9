"""A draft that needs no model: the table read out field by field."""

from sitrep.table import Table
from sitrep.writer.report import Report, Value


def read_out(table: Table) -> Report:
    """`field: cell → cell, field: cell.` A cell that repeats the one above it is said once."""
    text = ""
    values = []
    for field in table.fields:
        separator, previous = f"{', ' if text else ''}{field}: ", ""
        for row, cell in enumerate(table.column(field)):
            if cell and cell != previous:
                text += separator
                values.append(Value(cell, len(text), len(text) + len(cell), field, row))
                text += cell
                separator, previous = " → ", cell
    return Report(text and f"{text}.", tuple(values))
