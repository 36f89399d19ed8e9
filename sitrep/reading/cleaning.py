"""The changes made to every cell: trimming, composed Hangul, and one kind of line break."""

from __future__ import annotations

from functools import partial
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.strings import buffers, change_where, map_distinct

# White space, and the invisible marks that exports and web pages leave around text.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\u200b\ufeff"

_compose = partial(normalize, "NFC")


def clean_name(name: str) -> str:
    return " ".join(_compose(name).strip(PADDING).split())


def clean(column: pa.Array) -> pa.Array:
    """The cleaned column; the very same array where a look at its bytes shows it clean."""
    text, starts = buffers(column)
    if not len(text):
        return column
    lowest = text.min()
    unusual = text.max() >= 0x80 and _unusual(text).any()
    if unusual or (lowest <= ord(" ") and _has_padded_cell(text, starts)):
        column = pc.utf8_trim(column, PADDING)
    if lowest <= ord("\r") and (text == ord("\r")).any():
        column = pc.replace_substring_regex(column, "\r\n?", "\n")
    if unusual:
        text, starts = buffers(column)
        suspect = np.zeros(len(column), bool)
        suspect[np.searchsorted(starts, np.flatnonzero(_unusual(text)), "right") - 1] = True
        # Not Arrow's utf8_normalize: in some releases it decomposes and never composes.
        column = change_where(column, suspect, lambda cells: map_distinct(cells, _compose))
    return column


def _unusual(text: np.ndarray) -> np.ndarray:
    """First bytes of characters other than ASCII, Hanja and whole Hangul syllables.

    Those (lead bytes E4 to EE) are never padding and compose with nothing before them.
    """
    return (text >= 0xC2) & (text - np.uint8(0xE4) > 0xEE - 0xE4)


def _has_padded_cell(text: np.ndarray, starts: np.ndarray) -> bool:
    # An empty cell lends its neighbours' edges, which are checked anyway.
    first, last = text.take(starts, mode="clip"), text.take(starts - 1, mode="clip")
    return bool(min(first.min(), last.min()) <= ord(" "))
