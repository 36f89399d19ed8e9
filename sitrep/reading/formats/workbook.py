"""One sheet of an XLSX or XLS workbook, with its numbers, dates and times spelled as text."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice

from defusedxml.ElementTree import fromstring
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from sitrep.interface.errors import InputError
from sitrep.reading import limits
from sitrep.reading.cleaning import clean_name
from sitrep.reading.grid import Block, Grid, gather, no_rows
from sitrep.reading.header import SAMPLE_ROWS, IsKnown, Row, find_header
from sitrep.reading.source import Source

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = 1
_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d')
_ROW = re.compile(rb'row r="(\d{1,9})"')
# A formula that gives the empty text is saved with the type "str".
_UNSAVED = re.compile(
    rb'<c r="([A-Z]{1,3})\d+"(?![^<>]* t="str")[^<>]*>\s*(?:<f[^<>]*/>|<f[^<>]*>[^<>]*</f>)\s*'
    rb"(?:<v ?/>|<v></v>)?\s*</c>"
)
_EMPTY = re.compile(rb"<(?:c|row) [^<>]*/>")


def open_workbook(content: bytes, source: Source, is_known: IsKnown) -> Grid:
    is_old = content.startswith(OLD_OFFICE)  # its sheets cannot exceed our limit on cells
    has_errors, formulas = (False, {}) if is_old else _inspect(content)
    book = _open_old(content) if is_old else CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = _choose_sheet(book, source.sheet, is_known)
    notes = (f"only the sheet {sheet.name} is read",) if len(book.sheet_names) > 1 else ()
    sample = list(islice(_rows(sheet, source.header_line or 1), SAMPLE_ROWS))
    header = find_header(sample, is_known, source.header_line)

    def blocks() -> Iterator[Block]:
        assert header.line is not None
        return gather(_fill_merged(sheet, header.line + 1))

    warnings = ["cells that show an error, such as #N/A, are read as empty"] * has_errors
    if formulas and (columns := formulas.get(_part_of(content, sheet.name))):
        left, width = sheet.start[1] if sheet.start else 0, len(header.names)
        places = (number - 1 - left for number in sorted(columns))
        if names := ", ".join(header.names[at] for at in places if 0 <= at < width):
            warnings.append(
                f"{names}: formulas with no saved value are read as empty. Open the workbook in a "
                "spreadsheet and save it, which works them out"
            )
    return Grid("xls" if is_old else "xlsx", header, blocks, notes=notes, warnings=tuple(warnings))


def _part_of(content: bytes, sheet: str) -> str:
    """The name of the sheet's file in the archive."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        book, links = (
            fromstring(archive.read(f"xl/{name}"))
            for name in ("workbook.xml", "_rels/workbook.xml.rels")
        )
    named = (one for one in book.iterfind(".//{*}sheet") if one.get("name") == sheet)
    ids = [text for one in named for key, text in one.attrib.items() if key.endswith("}id")]
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    return next(targets, "").rpartition("/")[2]


def _open_old(content: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except BaseException as error:
        # A file that is cut short can make the library panic, which is no `Exception`.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            "it is an Office or Hangul file, but password-protected, damaged or no workbook. "
            "Save it as CSV or XLSX."
        ) from error


def _inspect(content: bytes) -> tuple[bool, dict[str, set[int]]]:
    """Whether any cell shows an error, and for each sheet's file the columns with formulas that
    have no value. Refuses what would not fit in memory: a sheet is loaded as a full rectangle."""
    has_errors = False
    formulas: dict[str, set[int]] = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("it is a zip archive, not an XLSX workbook. Unpack it first.")
        if any(part.flag_bits & _ENCRYPTED for part in archive.infolist()):
            raise InputError("it is protected by a password. Save it without one.")
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MB:,} MB, which is "
                "the limit. Save it as CSV."
            )
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            width = height = 0
            with archive.open(name) as part:
                while xml := part.read(4 * limits.MB):
                    xml = _EMPTY.sub(b"", xml)
                    has_errors |= b' t="e"' in xml
                    for letters in set(_UNSAVED.findall(xml)) if b"<f" in xml else ():
                        own = formulas.setdefault(name.rpartition("/")[2], set())
                        own.add(_column_number(letters))
                    width = max([width, *map(_column_number, set(_COLUMN.findall(xml)))])
                    height = max([height, *map(int, _ROW.findall(xml))])
            if width * height > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"a sheet spans {height:,} rows by {width:,} columns, over the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )
    return has_errors, formulas


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, is_known: IsKnown) -> CalamineSheet:
    if wanted is not None:
        for name in book.sheet_names:
            if clean_name(name).casefold() == clean_name(wanted).casefold():
                return book.get_sheet_by_name(name)
        raise InputError(f"it has no sheet {wanted}. Set sheet to {' or '.join(book.sheet_names)}.")
    sheets = [
        book.get_sheet_by_name(about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise no_rows()
    # A cover or a page of notes does not count against the sheet that has our columns.
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    named = [
        sheet
        for sheet in tables
        if any(sum(map(is_known, cells)) > 1 for _, cells in islice(_rows(sheet, 1), 20))
    ]
    if len(candidates := named or tables) > 1:
        names = ", ".join(sheet.name for sheet in candidates)
        raise InputError(f"several sheets hold a table ({names}). Set sheet to the one to read.")
    return candidates[0]


def _rows(sheet: CalamineSheet, start: int) -> Iterator[Row]:
    if sheet.height:
        # Empty rows at the top are given, and empty columns at the left are not.
        for line, values in islice(enumerate(sheet.iter_rows(), 1), start - 1, None):
            yield line, [value if isinstance(value, str) else _spell(value) for value in values]


def _fill_merged(sheet: CalamineSheet, start: int) -> Iterator[Row]:
    """A cell merged down several rows belongs to each of them, but only the first holds it."""
    left = sheet.start[1] if sheet.start else 0
    merged_down: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if bottom > top and 0 <= column - left < sheet.width:
            merged_down.setdefault(top + 1, []).append((column - left, bottom + 1))
    held: dict[int, tuple[str, int]] = {}
    for line, cells in _rows(sheet, start):
        for place, end in merged_down.get(line, ()):
            held[place] = (cells[place], end)
        held = {place: (text, end) for place, (text, end) in held.items() if end >= line}
        if held:
            cells = [held[place][0] if place in held else cell for place, cell in enumerate(cells)]
        yield line, cells


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides binary noise such as 0.30000000000000004.
        whole = value.is_integer() and abs(value) < 2**53
        return str(int(value)) if whole else format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime | time) and value.microsecond:
        return str(value).rstrip("0")
    return str(value)
