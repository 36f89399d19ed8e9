"""Reads one field's cells as its rule says, and words what goes wrong."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.interface.errors import InputError
from sitrep.reading.convention import Ambiguous, Convention
from sitrep.reading.dates import date_order, read_dates, respell_dates
from sitrep.reading.elapsed import Clock, clock_of, epoch_unit
from sitrep.reading.numbers import decimal_mark, read_numbers, round_numbers
from sitrep.reading.source import FieldRule, Source
from sitrep.reading.strings import matches
from sitrep.reading.times import PAST_MIDNIGHT, read_times


class FieldReader:
    """One column of one file. `column` gives all its cells, should a batch be ambiguous."""

    def __init__(
        self,
        name: str,
        rule: FieldRule,
        source: Source,
        column: Callable[[], Iterable[pa.Array]],
        head: Mapping[str, str],
    ) -> None:
        self._name = name
        self._rule = rule
        self.read_as = rule.read_as
        self._order = Convention(source.date_order, date_order, column)
        self._decimal = Convention(source.decimal, decimal_mark, column)
        self._epoch = Convention(None, epoch_unit, column)
        self._clock = clock_of(name, rule, head)

    def read(self, cells: pa.Array, lines: np.ndarray) -> pa.Array:
        """The cells as they are stored; null where one is not of the declared type."""
        with self._placing(cells, lines):
            match self._rule.read_as:
                case "number":
                    numbers = read_numbers(cells, self._decimal)
                    decimals = self._rule.round
                    return numbers if decimals is None else round_numbers(numbers, decimals)
                case "time":
                    return self._times(cells)
                case "date":
                    return read_dates(cells, self._order)
                case "text":
                    return cells
            return respell_dates(cells, self._order)

    def times(self, cells: pa.Array, lines: np.ndarray, strict: bool) -> pa.Array:
        """The cells as ISO times, whatever the field's type; null where one is no time.
        With `strict`, digits alone must have been declared."""
        with self._placing(cells, lines):
            if strict and self.read_as not in ("time", "date"):
                bare = matches(cells, r"^\d{1,11}(\.\d*)?$")
                if 2 * bare.sum() > len(cells):
                    raise Ambiguous(
                        cells[int(bare.argmax())].as_py(),
                        "may be a time of day or a count of seconds. Set "
                        f'fields.{self._name}.type = "time" or "number"',
                    )
            return read_dates(cells, self._order) if self.read_as == "date" else self._times(cells)

    def days(self, cells: pa.Array, lines: np.ndarray) -> pa.Array:
        """The cells as ISO dates; null where one is not a whole date."""
        with self._placing(cells, lines):
            return read_dates(cells, self._order)

    def _times(self, cells: pa.Array) -> pa.Array:
        if self._clock:
            return self._clock.read(cells)
        times = read_times(cells, self._order)
        if not times.null_count:
            return times
        counted = matches(cells, r"^1\d{9}(\d{3}|\.\d+)?$")
        unit = counted.any() and self._epoch.settle(cells)
        return pc.if_else(counted, Clock(unit).read(cells), times) if unit else times

    def why_unread(self, text: str, kind: str | None = None) -> str:
        kind = kind or self.read_as
        if not text:
            return f"{self._name}: empty or missing, so the row belongs to no table"
        hint = ""
        if kind == "number" and any(mark in text for mark in ".,") and text[-1].isdigit():
            hint = " with this column's decimal mark (see the setting decimal)"
        elif kind == "time" and PAST_MIDNIGHT.search(text):
            hint = (
                " of day: it runs past midnight, as on a service day. Write it under the next "
                f'day, or set fields.{self._name}.start to the day and counts to "minutes"'
            )
        elif kind == "time" and re.fullmatch(r"[\d:.]+", text) and not self._rule.start:
            hint = f" of day (for a count from a start, set fields.{self._name}.start)"
        return f"{self._name}: {text[:60]!r} is not a {kind}{hint}"

    @contextmanager
    def _placing(self, cells: pa.Array, lines: np.ndarray) -> Iterator[None]:
        try:
            yield
        except Ambiguous as error:
            index = pc.index(cells, error.text).as_py()
            if index < 0:
                index = pc.index(pc.starts_with(cells, error.text), True).as_py()
            raise InputError(
                f"line {lines[index]}, column {self._name}: {error.text} {error}. Settings go "
                "under [sources.NAME] in sitrep.toml."
            ) from None
