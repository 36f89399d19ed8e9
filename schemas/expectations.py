"""What is expected of a row, checked by Great Expectations.

An expectation sees each distinct value once, or each distinct length where only length matters.
That gives the verdicts of a row-by-row check at a small part of its cost.
"""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.reading.kinds import CHOICES, Kind
from sitrep.reading.source import FieldRule, Source

os.environ["GX_ANALYTICS_ENABLED"] = "false"

_LONGEST_NAME = 200
_REMEMBERED = 10_000
_ANY_CELL = "sitrep_any_cell"


@dataclass(frozen=True)
class Expectation:
    """`sees` is the cell's `length`, or the `text` or `number` of a cell that is not empty."""

    column: str
    sees: Literal["length", "text", "number"]
    name: str
    arguments: dict[str, Any]
    complaint: str
    passed: set[object] = field(default_factory=set, compare=False)

    def failing(self, cells: pa.ChunkedArray) -> np.ndarray:
        """The positions of the cells that do not meet the expectation."""
        seen = pc.binary_length(cells) if self.sees == "length" else cells
        fresh = [v for v in pc.unique(seen).to_pylist() if v != "" and v not in self.passed]
        if (
            self.sees == "length"
        ):  # Great Expectations takes seconds to import: spare it plain cases
            low, high = self.arguments.get("min_value", 0), self.arguments.get("max_value", inf)
            fresh = [length for length in fresh if not low <= length <= high]
        unexpected = self._unexpected(fresh) if fresh else []
        if len(self.passed) < _REMEMBERED:
            self.passed.update(set(fresh[:_REMEMBERED]) - set(unexpected))
        if not unexpected:
            return np.array([], dtype=int)
        return np.flatnonzero(pc.is_in(seen, pa.array(unexpected, seen.type)))

    def _unexpected(self, values: list[Any]) -> list[Any]:
        import great_expectations as gx
        import pandas as pd

        column = list(map(float, values)) if self.sees == "number" else values
        batch = _frames().get_batch({"dataframe": pd.DataFrame({"value": column})})
        expectation = getattr(gx.expectations, self.name)(column="value", **self.arguments)
        outcome = batch.validate(expectation, result_format="COMPLETE")
        if "unexpected_index_list" not in outcome.result:
            raise RuntimeError(f"{self.name} failed on {self.column}: {outcome.exception_info}")
        return [values[index] for index in outcome.result["unexpected_index_list"]]


@cache
def _frames() -> Any:
    import great_expectations as gx

    logging.getLogger("great_expectations.data_context.types.base").setLevel(logging.WARNING)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    asset = context.data_sources.add_pandas("rows").add_dataframe_asset("distinct")
    return asset.add_batch_definition_whole_dataframe("values")


class Suite:
    """A kind's own expectations, and those that a source declares for its fields."""

    def __init__(self, kind: Kind, source: Source) -> None:
        self._kind = kind
        self.expectations = list(_own(kind))
        if kind.has_fields:
            for name, rule in source.fields.items():
                self.expectations += _declared(name, rule)

    def check(self, rows: pa.Table) -> dict[int, str]:
        """The first reason to refuse each bad row, by its position."""
        reasons: dict[int, str] = {}
        for expectation in self.expectations:
            cells = self._cells(rows, expectation.column)
            positions = expectation.failing(cells)
            for at, cell in zip(positions.tolist(), cells.take(positions).to_pylist(), strict=True):
                shown = f": {cell[:60]}" if cell else ""
                reasons.setdefault(at, expectation.complaint + shown)
        return reasons

    def _cells(self, rows: pa.Table, column: str) -> pa.ChunkedArray:
        if column in rows.column_names:
            return rows[column]
        cells = pa.chunked_array([pa.repeat("", len(rows))], pa.string())
        if column == _ANY_CELL:
            for name in reversed(rows.column_names):
                if name == "report" or name not in self._kind.columns:
                    empty = pc.equal(pc.binary_length(cells), 0)
                    if pc.any(empty).as_py():
                        cells = pc.if_else(empty, rows[name], cells)
        return cells


def _length(column: str, complaint: str, **bounds: int) -> Expectation:
    return Expectation(column, "length", "ExpectColumnValuesToBeBetween", dict(bounds), complaint)


def _own(kind: Kind) -> Iterator[Expectation]:
    for column in dict.fromkeys((*kind.required, "report_id", "report_type")):
        if column in kind.columns:
            yield _length(column, f"{column} is empty", min_value=1)
    for column in ("report_id", "report_type", "exercise_id"):
        if column in kind.columns:
            complaint = f"{column} is longer than {_LONGEST_NAME} bytes"
            yield _length(column, complaint, max_value=_LONGEST_NAME)
    for column in filter(CHOICES.__contains__, kind.columns):
        yield from _declared(column, FieldRule(one_of=CHOICES[column][0]))
    if kind.has_fields:
        yield _length(_ANY_CELL, "the row has no field and no report", min_value=1)


def _declared(name: str, rule: FieldRule) -> Iterator[Expectation]:
    if rule.required:
        yield _length(name, f"{name} is required and is empty", min_value=1)
    for bound, side, limit in (("min_value", "below", rule.min), ("max_value", "above", rule.max)):
        if limit is not None:
            complaint = f"{name} is {side} {limit:.15g}"
            yield Expectation(
                name, "number", "ExpectColumnValuesToBeBetween", {bound: limit}, complaint
            )
    if rule.one_of:
        complaint = f"{name} is not one of {', '.join(rule.one_of[:12])}"
        allowed = {"value_set": list(rule.one_of)}
        yield Expectation(name, "text", "ExpectColumnValuesToBeInSet", allowed, complaint)
    if rule.pattern:
        flags, pattern = _split_flags(rule.pattern)
        whole = {"regex": rf"{flags}\A(?:{pattern})\Z"}
        complaint = f"{name} does not match {rule.pattern}"
        yield Expectation(name, "text", "ExpectColumnValuesToMatchRegex", whole, complaint)


def _split_flags(pattern: str) -> tuple[str, str]:
    """Flags such as (?i) have to stay in front."""
    flags = re.match(r"(?:\(\?[a-zA-Z]+\))*", pattern)
    end = flags.end() if flags else 0
    return pattern[:end], pattern[end:]
