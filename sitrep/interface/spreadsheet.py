"""Writes tables for people to open in a spreadsheet, where no cell may become a formula."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO

from sitrep.interface.errors import InputError

Rows = Iterable[Sequence[object]]

# Apostrophes in front count too, or '=1 as typed could not be told from =1 as escaped.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    return f"'{text}" if _is_risky(text) else text


def unescape(text: str) -> str:
    """Undo `escape`."""
    return text[1:] if text.startswith("'") and _is_risky(text[1:]) else text


def _is_risky(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)


def write_csv(stream: TextIO, header: Sequence[str], rows: Rows) -> None:
    """Write CSV with line feeds. None is an empty cell."""
    plain = csv.writer(stream, lineterminator="\n")
    # Before Python 3.13 a lone carriage return is quoted only if it ends the lines.
    quoted = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for cells in _escaped(header, rows):
        (quoted if "\r" in "".join(cells) else plain).writerow(cells)


def write_sheet(path: Path, header: Sequence[str], rows: Rows) -> None:
    """Write a .csv or an .xlsx file. It appears whole or not at all."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"{path}: the name must end in .csv or .xlsx.")
    staged = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            if suffix == ".xlsx":
                _write_workbook(staged, path, header, rows)
            else:
                # Without the byte-order mark, Korean Excel reads the file as CP949.
                with staged.open("w", encoding="utf-8-sig", newline="") as stream:
                    write_csv(stream, header, rows)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written: {error.strerror}.") from error


def _write_workbook(staged: Path, path: Path, header: Sequence[str], rows: Rows) -> None:
    import xlsxwriter  # only here: reading a file needs `unescape` and should not wait for this

    with staged.open("wb") as file, xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        # Whole columns are text, so that 0730 typed into an empty cell keeps its zero.
        text = book.add_format({"num_format": "@"})
        bold = book.add_format({"num_format": "@", "bold": True})
        sheet.set_column(0, max(len(header) - 1, 0), 18, text)
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(_escaped(header, rows)):
            for column, cell in enumerate(cells):
                if cell and sheet.write_string(row, column, cell, text if row else bold):
                    raise InputError(
                        f"{path}: row {row + 1} does not fit in a workbook, which holds 1,048,576 "
                        "rows and 32,767 characters a cell. Write a .csv file instead."
                    )


def _escaped(header: Sequence[str], rows: Rows) -> Iterator[list[str]]:
    for row in chain([header], rows):
        yield ["" if cell is None else escape(str(cell)) for cell in row]
