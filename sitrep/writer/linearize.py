"""The paper's input form: `type: <c> field </c> <v> cell <s> cell </v> ...`."""

import re
from collections.abc import Iterator
from enum import Enum
from html import escape, unescape

from sitrep.data.table import Table


class Mark(Enum):
    """The structure tokens. They are not strings, so no cell can be mistaken for one."""

    FIELD = "<c>"
    END_FIELD = "</c>"
    VALUE = "<v>"
    END_VALUE = "</v>"
    NEXT_ROW = "<s>"


def segments(table: Table) -> Iterator[str | Mark]:
    yield f"{table.report_type}:"
    for field, cells in zip(table.fields, zip(*table.rows, strict=True), strict=False):
        yield from (Mark.FIELD, field, Mark.END_FIELD, Mark.VALUE)
        for row, cell in enumerate(cells):
            if row:
                yield Mark.NEXT_ROW
            if cell:
                yield cell
        yield Mark.END_VALUE


def linearize(table: Table) -> str:
    """The table as one text. `&`, `<` and `>` in it are escaped; `html.unescape` undoes that."""
    parts = [escape(f"{table.report_type}:", quote=False)]
    for field, cells in zip(table.fields, zip(*table.rows, strict=True), strict=False):
        # As `segments` has it, but a column at a time: a night's tables may have a million rows.
        joined = "".join(cells)
        is_plain = escape(joined, quote=False) == joined
        column = [Mark.NEXT_ROW.value] * (2 * len(cells) - 1)
        column[::2] = cells if is_plain else [escape(cell, quote=False) for cell in cells]
        parts += [Mark.FIELD.value, escape(field, quote=False), Mark.END_FIELD.value]
        parts += [Mark.VALUE.value, *filter(None, column), Mark.END_VALUE.value]
    return " ".join(parts)


def delinearize(text: str) -> Table:
    """The table that `linearize` made this text from, without its ids."""
    head, columns = (
        text.partition(" <c>")[0],
        re.findall(r"<c> (.*?) </c> <v>(.*?)</v>", text, re.S),
    )
    if not head.endswith(":") or not columns:
        raise ValueError("This is no linearized table.")
    cells = [[unescape(cell.strip()) for cell in own.split("<s>")] for _, own in columns]
    fields = tuple(unescape(field) for field, _ in columns)
    return Table(unescape(head[:-1]), fields, tuple(zip(*cells, strict=True)))
