"""Empties the cells that stand for no value: 미상 among numbers, and a latitude of 91."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.cells import is_blank
from sitrep.facts.data import LATITUDE, LONGITUDE
from sitrep.facts.language import pattern
from sitrep.facts.roles import MOMENT, TEXTS, infer_role, measures, read_header
from sitrep.reading.convention import Convention
from sitrep.reading.source import FieldRule
from sitrep.reading.strings import as_mask, ending_in, matches

_NO_DIGIT = bytes(set(range(256)) - set(b"0123456789"))
_LONGEST_WORD = 24
_SAMPLE = 2_000
_NUMBER = r"^[-+]?\d{1,15}(\.\d+)?$"
# A longitude may be counted east up to 360, and a heading to either side.
_RANGES = {LATITUDE: (-90, 90), LONGITUDE: (-180, 360), "heading": (-180, 360)}
_NO_LONGITUDE = 181
_MOST_MARKS = 2  # a column with more different values out of range has another unit


class MissingValues:
    """One field of one file. `column` gives all its cells, should a batch not tell its role."""

    def __init__(
        self, name: str, rule: FieldRule, column: Callable[[], Iterable[pa.Array]]
    ) -> None:
        self._name, self._rule = name, rule
        self._header = read_header(name)
        self._role = Convention(None, self._role_shown, column)
        self._in_degrees: bool | None = None

    def without_words(self, cells: pa.Array, kept: np.ndarray) -> pa.Array:
        """Only the rows that are `kept` tell what the column holds."""
        if self._rule.missing:
            cells = _emptied(cells, as_mask(pc.is_in(cells, pa.array(self._rule.missing))))
        if self._rule.type == "text" or (not self._rule.read_as and self._role.known in TEXTS):
            return cells
        indices = ending_in(cells, _NO_DIGIT, _LONGEST_WORD)
        # Telling a role takes longer than looking through a few cells, and less than many.
        few = len(indices) <= _SAMPLE
        if few and not _blank_words(cells, indices):
            return cells
        if not self._holds_values(cells if kept.all() else cells.filter(kept)):
            return cells
        words = _blank_words(cells, indices)
        if not words or not self._is_of_values():
            return cells
        return _emptied(cells, as_mask(pc.is_in(cells, pa.array(words))))

    def out_of_range(self, cells: pa.Array) -> np.ndarray | None:
        """Positions and headings that cannot be. A range in the settings replaces this check."""
        rule, header = self._rule, self._header
        # The word must end the name: 방위병 and Long range shots are counts.
        name = re.sub(r"각$|\s*[(\[].*", "", header.words)
        kinds = [
            kind
            for kind in header.says & _RANGES.keys()
            if any(found.end() == len(name) for found in pattern(kind, "headers").finditer(name))
        ]
        ruled = rule.read_as not in (None, "number") or (rule.min, rule.max) != (None, None)
        if len(kinds) != 1 or ruled or header.unit not in ("", "deg") or self._in_degrees is False:
            return None
        [kind], numbers = kinds, _numbers(cells)
        low, high = _RANGES[kind]
        beyond = (numbers < low) | (numbers > high)
        if self._in_degrees is None and (count := np.count_nonzero(~np.isnan(numbers))):
            many = len(np.unique(numbers[beyond])) > _MOST_MARKS and 2 * beyond.sum() > count
            self._in_degrees = not many
        if kind == LONGITUDE:
            beyond |= numbers == _NO_LONGITUDE
        return beyond if self._in_degrees and beyond.any() else None

    def _holds_values(self, cells: pa.Array) -> bool:
        return bool(self._rule.read_as) or self._role.look(cells) not in TEXTS

    def _is_of_values(self) -> bool:
        """Of nothing but such words, the header tells: under 피해 or 특이사항, 없음 is the news."""
        if role := self._rule.read_as or self._role.settle(pa.array([], pa.string())):
            return role not in TEXTS
        header = self._header
        has_dimension = any(measures()[index][1] not in ("", MOMENT) for index in header.measures)
        return bool(header.unit or has_dimension or header.says & {*_RANGES, "name", "share"})

    def _role_shown(self, cells: pa.Array) -> str | None:
        filled = cells.filter(pc.not_equal(cells, "")).unique()[:_SAMPLE].to_pylist()
        sample = [cell for cell in filled if not is_blank(cell)]
        if not sample:
            return None
        # A column of serial numbers holds names, but 없음 is not one of them.
        return "number" if "name" in self._header.says else infer_role(self._name, sample).kind


def _blank_words(cells: pa.Array, indices: np.ndarray) -> list[str]:
    return list(filter(is_blank, cells.take(indices).unique().to_pylist()))


def _emptied(cells: pa.Array, mask: np.ndarray) -> pa.Array:
    return pc.if_else(mask, "", cells) if mask.any() else cells


def _numbers(cells: pa.Array) -> np.ndarray:
    """NaN where a cell is no plain number."""
    try:
        return as_mask(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return as_mask(pc.if_else(matches(cells, _NUMBER), cells, None).cast(pa.float64()))
