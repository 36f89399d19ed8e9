"""Recognizes rows that stand among the data but are none: headers again, units, footnotes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.cells import is_blank
from sitrep.facts.roles import TEXTS, infer_role, read_header
from sitrep.reading.cleaning import clean_name
from sitrep.reading.strings import byte_lengths

FOOTNOTE = "a row of footnotes, not of data"

_MOST_PADDING = 16
_FOOTNOTE = re.compile(
    r"※|[*＊†#]+ ?\D|[(\[]? ?(?:주|註) ?\d?[).:]|[(\[<]? ?"
    r"(?i:자료|출처|비고|참고|단위|범례|작성[자일]?|notes?|source|legend|remarks?|units?) ?:"
)
_LEAST_WORDS = 3
_SAMPLE = 50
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
    mask = among.copy()
    for index in np.flatnonzero(among).tolist():
        cells = [column[index].as_py() for column in columns]
        # A unit in words, such as 노트, may be a record's first cell, but not its others too.
        worded = not cells[0].strip("-") or cells[0] == "단위"
        mask[index] = all(
            _UNIT.fullmatch(cell) or (worded and read_header(f"x ({cell})").words == "x")
            for cell in cells[worded:]
        )
    return mask


def is_footnote(cells: Sequence[str]) -> bool:
    """A marked remark at the start of a row. Its commas may have split it into cells."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and bool(_FOOTNOTE.match(filled[0]))


def footnote_rows(columns: Sequence[pa.Array], alone: np.ndarray) -> np.ndarray:
    """Among the rows with one cell: marked remarks, and sentences under a column of short names."""
    mask = np.zeros(len(alone), bool)
    if not len(indices := np.flatnonzero(alone)):
        return mask
    for place, column in enumerate(columns[:2]):
        usual = pc.max(pc.count_substring(column.filter(~alone), " ")).as_py() or 0
        for index, text in zip(indices, column.take(indices).to_pylist(), strict=True):
            wordy = text.count(" ") >= max(_LEAST_WORDS - 1, usual + 2)
            mask[index] |= is_footnote([text]) or (wordy and not place and len(columns) > 2)
    return mask


def are_names(columns: Mapping[str, pa.Array], index: int) -> bool:
    """Whether a row has a word over each column of figures, as a header in another language."""
    over_figures = []
    for name, cells in columns.items():
        word, *below = cells[index : index + _SAMPLE].to_pylist()
        below = [cell for cell in below if not is_blank(cell)]
        if is_blank(word) or word in below or word[0].isdigit():
            return False
        if below and infer_role(name, below).kind not in TEXTS:
            over_figures.append(word)
    if any(char.isdigit() for word in over_figures for char in word):
        return False
    return len(over_figures) > 1 or any(any(read_header(word)[1:]) for word in over_figures)
