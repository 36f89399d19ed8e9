"""Finds the row of column names among the first rows of a sheet or a delimited file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from sitrep.interface.errors import InputError
from sitrep.reading.cleaning import clean_name
from sitrep.reading.grid import Header, check_width, no_rows
from sitrep.reading.limits import MAX_COLUMNS

SAMPLE_ROWS = 200
_MOST_TITLES = 30

Row = tuple[int, Sequence[str]]
IsKnown = Callable[[str], bool]

_VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")


def find_header(rows: Sequence[Row], is_known: IsKnown, line: int | None) -> Header:
    """The header among `(line, cells)` rows: the one at `line`, if the user gave that."""
    rows = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    if not rows:
        raise no_rows()
    starts = [number for number, _ in rows]
    if line is not None and line not in starts:
        raise InputError(f"header_line is {line}, but that line has no column names.")
    index = _likeliest(rows, is_known) if line is None else starts.index(line)
    check_width(len(rows[index][1]))
    names = _names(rows[index][1])
    if line is None and _are_values(names) and not any(map(is_known, names)):
        raise InputError(
            f"line {starts[index]} holds values where column names should be. Add a row of "
            "names, or set header_line to the line that has them."
        )

    below = [cells for _, cells in rows[index + 1 :]]
    names = _fit(names, below)
    used = _used_columns([cells for cells in below if len(cells) == len(names)])
    return Header(
        tuple(name or f"column {place + 1}" for place, name in enumerate(names)),
        starts[index],
        frozenset(place for place, name in enumerate(names) if not name and place not in used),
    )


def _likeliest(rows: Sequence[Row], is_known: IsKnown) -> int:
    """Titles and export details fill few cells; a row of group names leaves gaps or repeats.

    So the header is the row with most names that we know, if it has two. Otherwise it is at or
    above the first row that fills every column with a different text.
    """
    knowns = [sum(map(is_known, set(cells[:MAX_COLUMNS]))) for _, cells in rows[:_MOST_TITLES]]
    if max(knowns) > 1:
        return knowns.index(max(knowns))
    filled = [[place for place, cell in enumerate(cells) if cell.strip()] for _, cells in rows]
    # Weighing by width keeps many short title rows from outvoting a short table.
    widths = Counter(len(cells) for _, cells in rows)
    width = max(widths, key=lambda width: (widths[width] * min(width, 8), width))
    check_width(width)
    used = _used_columns([cells for _, cells in rows if len(cells) == width])
    ranks: dict[int, tuple[int, bool, bool]] = {}
    for index, (_, cells) in enumerate(rows):
        names = {name for name in _names(cells) if name}
        known = sum(map(is_known, names))
        beside_index = set(filled[index]) == used - {0}  # as pandas and R write it
        if 2 * len(filled[index]) <= len(used) and not beside_index:
            continue
        # A later row must look like names to be preferred: a cell may well say "report".
        wordy = not any(map(_VALUE.fullmatch, names))
        ranks[index] = (known if wordy or not ranks else 0, wordy, filled[index][-1] >= max(used))
        if len(names) >= len(used) or len(ranks) == 10:
            break
    return max(ranks, key=ranks.__getitem__, default=0)


def _names(cells: Sequence[str]) -> list[str]:
    names = [clean_name(cell) for cell in cells]
    names[0] = names[0].lstrip("# ") or names[0]
    return names


def _are_values(names: Sequence[str]) -> bool:
    filled = [name for name in names if name]
    return 2 * sum(bool(_VALUE.fullmatch(name)) for name in filled) >= len(filled)


def _used_columns(rows: Sequence[Sequence[str]]) -> set[int]:
    return {place for cells in rows for place, cell in enumerate(cells) if cell.strip()}


def _fit(names: list[str], below: Sequence[Sequence[str]]) -> list[str]:
    """Allow for a separator that ends every row but not the header, or the header alone."""
    widths = Counter(map(len, below))
    if not widths or len(names) in widths:
        return names
    width = widths.most_common(1)[0][0]
    if width < len(names):
        return names if any(names[width:]) else names[:width]
    usual = [cells for cells in below if len(cells) == width]
    # One such row may instead hold an unquoted separator, which shifts its cells.
    if len(usual) > 1 and max(_used_columns(usual)) < len(names):
        return names + [""] * (width - len(names))
    return names
