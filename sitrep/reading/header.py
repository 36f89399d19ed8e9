"""Finds the row of column names among the first rows of a sheet or a delimited file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product, zip_longest

from sitrep.facts.cells import is_blank
from sitrep.interface.errors import InputError
from sitrep.reading.cleaning import clean_name
from sitrep.reading.grid import Header, check_width, no_rows
from sitrep.reading.limits import MAX_COLUMNS

SAMPLE_ROWS = 200
_MOST_TITLES = 30
_MOST_HEADER_ROWS = 4

Row = tuple[int, Sequence[str]]
IsKnown = Callable[[str], bool]

_VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")


def find_header(
    rows: Sequence[Row], is_known: IsKnown, line: int | None, short_rows: bool = False
) -> Header:
    """The header among `(line, cells)` rows: the one at `line`, if the user gave that."""
    rows = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    if not rows:
        raise no_rows()
    if short_rows:
        width = min(max(len(cells) for _, cells in rows[:_MOST_TITLES]), MAX_COLUMNS + 1)
        rows = [(number, [*cells, *[""] * (width - len(cells))]) for number, cells in rows]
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

    band = _band(rows, index, is_known, upward=line is None)
    if line is None and not band:
        # Under a header with gaps, a first row of words alone looks the likelier.
        above = range(max(index - _MOST_HEADER_ROWS, 0), index - 1)
        bands = (_band(rows, at, is_known, upward=False) for at in above)
        band = next((one for one in bands if one and one[1] < index), None)
    top, bottom = band or (index, index)
    upper = [_names(cells) for _, cells in rows[top : bottom + 1]] if band else []
    below = [cells for _, cells in rows[bottom + 1 :]]
    names = _fit(_joined(upper, is_known) if band else names, below)
    used = _used_columns([cells for cells in below if len(cells) == len(names)])
    return Header(
        tuple(name or f"column {place + 1}" for place, name in enumerate(names)),
        starts[bottom],
        frozenset(place for place, name in enumerate(names) if not name and place not in used),
        tuple(tuple((row + [""] * len(names))[: len(names)]) for row in upper),
    )


def _band(
    rows: Sequence[Row], index: int, is_known: IsKnown, upward: bool
) -> tuple[int, int] | None:
    """The first and last row of a header of several rows. One row is enough where it gives each
    column a name of its own."""

    def names_all(names: Sequence[str], bottom: int, unnamed: set[int]) -> bool:
        used = _used_columns([c for _, c in rows[bottom + 1 :] if len(c) <= width]) - unnamed
        own = [name for name in names if name]
        return len(set(own)) == len(own) and all(any(names[at : at + 1]) for at in used)

    width = max(len(cells) for _, cells in rows[max(index - 1, 0) : index + 2])
    if width > MAX_COLUMNS:
        return None
    # The first column may be an index, which has no name.
    for unnamed, height in product((set(), {0}), range(2, _MOST_HEADER_ROWS + 1)):
        is_enough = names_all(_names(rows[index][1]), index, unnamed)
        for top in range(index, index - height if upward else index - 1, -1):
            bottom = top + height - 1
            if top < 0 or bottom + 1 >= len(rows) or (is_enough and top < index):
                continue
            band = [_names(cells) for _, cells in rows[top : bottom + 1]]
            band = [(row + [""] * width)[:width] for row in band]
            below = [cells for _, cells in rows[bottom + 1 :]]
            if (
                all(_groups(row, band[at + 1 :]) for at, row in enumerate(band[:-1]))
                and (bottom == index or _is_lowest(band, below))
                and names_all(_joined(band, is_known), bottom, unnamed)
            ):
                return top, bottom
    return None


def _groups(upper: Sequence[str], lower: Sequence[Sequence[str]]) -> bool:
    """Whether a name of this row spans columns that the rows under it tell apart."""
    named = [any(cells) for cells in zip(*lower, strict=True)]
    return any(
        upper[at] and upper[at + 1] in ("", upper[at]) and named[at] and named[at + 1]
        for at in range(len(upper) - 1)
    )


def _is_lowest(band: Sequence[Sequence[str]], below: Sequence[Sequence[str]]) -> bool:
    """Whether the last row is no data: it has words over figures, or nothing under a lone name."""
    *_, upper, lowest = band
    usual = [cells for cells in below if len(cells) == len(lowest)]

    def is_of_figures(at: int) -> bool:
        filled = [row[at].strip() for row in usual if not is_blank(row[at].strip())]
        return 2 * sum(bool(_VALUE.fullmatch(cell)) for cell in filled) > len(filled)

    over = [cell for at, cell in enumerate(lowest) if not is_blank(cell) and is_of_figures(at)]
    if over and not any(map(_VALUE.fullmatch, over)):
        return True
    lone = [
        at
        for at, name in enumerate(upper)
        if name and upper.count(name) == 1 and all(upper[at + 1 : at + 2])
    ]
    is_filled_below = bool(lone) and all(cells[lone[0]].strip() for cells in usual[:2])
    return is_filled_below and all(lowest[at] in ("", upper[at]) for at in lone)


def _joined(band: Sequence[Sequence[str]], is_known: IsKnown) -> list[str]:
    """An empty cell over a name belongs to the name at its left, as a merged cell does."""
    names, left = [], [""] * len(band)
    for cells in zip_longest(*band, fillvalue=""):
        parts = list(cells)
        for level, cell in enumerate(cells):
            if not cell and (not any(cells[level:]) or is_known(cells[-1])):
                break
            if cell and cell != left[level]:
                break
            parts[level] = left[level]
        # Only a name with another under it can span columns.
        left = [part if set(parts[at:]) - {"", part} else "" for at, part in enumerate(parts)]
        is_ours = is_known(cells[-1]) and band[-1].count(cells[-1]) == 1
        names.append(cells[-1] if is_ours else " ".join(dict.fromkeys(filter(None, parts))))
    return names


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
        wordy = not any(_VALUE.fullmatch(name) or (ranks and is_blank(name)) for name in names)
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
