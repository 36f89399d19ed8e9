"""Recognizes rows that stand among the data but are none: headers again, units and totals."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.cleaning import clean_name
from sitrep.reading.strings import as_mask, byte_lengths

_MOST_PADDING = 16
_TOTALS = ("합계", "총계", "소계", "총합계", "Total", "TOTAL", "Totals", "Subtotal", "Grand Total")
_SUM = re.compile(r"[-+]?[\d.,\s]*")
_UNIT = re.compile(
    r"|-|\(\D{1,8}\)|\[\D{1,8}\]|[°%℃]|deg(rees)?|rad|k?m(/[sh])?|ft|kn|kts?|knots|sec|ms|UTC|KST"
)


def repeated_headers(columns: Sequence[tuple[str, pa.Array]], among: np.ndarray) -> np.ndarray:
    """Rows whose every cell is its column's name, as where files were joined end to end."""
    mask = among.copy()
    for name, cells in reversed(columns):
        if not mask.any():
            break
        size, lengths = len(name.encode()), byte_lengths(cells)
        mask &= (lengths >= size) & (lengths <= size + _MOST_PADDING)
        indices = np.flatnonzero(mask)
        encoded = cells.take(indices).dictionary_encode()
        texts = encoded.dictionary.to_pylist()
        same = np.array(
            [clean_name(text).lstrip("# ") == name.lstrip("# ") for text in texts], bool
        )
        mask[indices] = same[encoded.indices.to_numpy()]
    return mask


def unit_rows(columns: Sequence[pa.Array], among: np.ndarray) -> np.ndarray:
    """Rows that hold only units, such as deg or (m), and dashes."""
    return _all_match(columns, among, _UNIT)


def total_rows(columns: Sequence[pa.Array]) -> np.ndarray:
    """Rows that start with a word for a total, and hold only numbers after it."""
    return _all_match(columns[1:], as_mask(pc.is_in(columns[0], pa.array(_TOTALS))), _SUM)


def _all_match(columns: Sequence[pa.Array], among: np.ndarray, cell: re.Pattern[str]) -> np.ndarray:
    mask = among.copy()
    for index in np.flatnonzero(among).tolist():
        mask[index] = all(cell.fullmatch(column[index].as_py()) for column in columns)
    return mask
