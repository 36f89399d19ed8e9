"""Divides each measure by side and category, and picks the rows that the page can open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sitrep.briefing.overview.contents import LEAST, MOST, Caveat, Counted, Excerpt, Figure
from sitrep.briefing.overview.log import Coded, Log, combined, groups, places_of
from sitrep.briefing.overview.tallies import Tally
from sitrep.facts.expressions import Field, Pick, call, one_of, then
from sitrep.facts.syntax import parse

FILE, LINE = "sitrep_file", "sitrep_line"
MOST_SIDES, _MOST_CATEGORIES = 12, 200
_MOST_ROWS, _MOST_FIELDS, _LONGEST_CELL = 500, 40, 200

Earlier = Mapping[tuple[str, str], Mapping[tuple[str | None, str | None], float]]
"""The last briefing's values: by measure and definition, then by side and category."""


@dataclass(frozen=True)
class Found:
    """A figure with all its rows of the log, in time order."""

    figure: Figure
    rows: np.ndarray


def divided(log: Log, tally: Tally, order: np.ndarray) -> tuple[list[Found], list[Caveat]]:
    """The parts add up to the whole: a row with no side or category is under None."""
    rows = order[~np.isnan(tally.amounts[order])]
    name, whole = tally.counted.name, parse(tally.counted.expression)
    if not len(rows):
        return [Found(Figure(name, None, None, 0, str(whole)), rows)], []
    columns = (tally.side, tally.category)
    coded = [log.coded(column) for column in columns]
    kept = [
        commonest(own, rows, most)
        for own, most in zip(coded, (MOST_SIDES, _MOST_CATEGORIES), strict=True)
    ]
    lumped = {
        column: count
        for column, own, codes in zip(columns, coded, kept, strict=True)
        if column and (count := int((own.codes[rows] != codes[rows]).sum()))
    }
    found = []
    for own in groups(combined(kept[0][rows], kept[1][rows]), rows):
        side, category = (one.text(codes[own[0]]) for one, codes in zip(coded, kept, strict=True))
        picks: list[Pick] = [
            one_of(column, (cell,)) if cell else call("missing", Field(column))
            for column, cell in zip(columns, (side, category), strict=True)
            if column and (cell or column not in lumped)
        ]
        is_lump = any(
            c in lumped and not cell for c, cell in zip(columns, (side, category), strict=True)
        )
        expression = "" if is_lump else str(then(whole, *picks))
        value = round(fsum(tally.amounts[own]), 9)
        found.append(Found(Figure(name, side, category, value, expression), own))
    return found, [Caveat("lumped", count, column) for column, count in lumped.items()]


def commonest(coded: Coded, rows: np.ndarray, most: int) -> np.ndarray:
    """Every row's code, but -1 for a cell that is not among the commonest in `rows`."""
    if len(coded.cells) <= most:
        return coded.codes
    counts = np.bincount(coded.codes[rows] + 1, minlength=len(coded.cells) + 1)[1:]
    kept = np.argsort(-counts, kind="stable")[:most]
    return np.where(np.isin(coded.codes, kept), coded.codes, -1)


def extremes(log: Log, field: str, order: np.ndarray) -> Iterator[Found]:
    numbers = log.numbers(field)[order]
    if np.isfinite(numbers).any() and np.nanmin(numbers) < np.nanmax(numbers):
        for name, value in ((LEAST, np.nanmin(numbers)), (MOST, np.nanmax(numbers))):
            expression = str(call(name, Field(field, ("filled",))))
            yield Found(
                Figure(name, None, field, float(value), expression), order[numbers == value]
            )


def compared(found: list[Found], counted: Counted, earlier: Earlier) -> list[Found]:
    """With each figure's earlier value. One that has no rows any more is given as 0."""
    if (before := earlier.get((counted.name, counted.definition))) is None:
        return found
    now = {(one.figure.side, one.figure.category): one for one in found}
    nothing = np.zeros(0, int)
    gone = {
        key: Found(Figure(counted.name, *key, 0), nothing)
        for key, value in before.items()
        if value and key not in now
    }
    return [
        Found(replace(one.figure, before=before.get(key, 0)), one.rows)
        for key, one in (now | gone).items()
    ]


def excerpted(
    log: Log, found: Sequence[Found], order: np.ndarray, places: np.ndarray, room: int
) -> tuple[list[Figure], Excerpt]:
    """Each figure keeps its earliest rows: as many as fit in `room` bytes, the same for all."""
    fields = log.fields[:_MOST_FIELDS]
    sizes = np.full(len(log), 60 + 3 * len(fields))
    for field in fields:
        sizes += np.minimum(pc.binary_length(log.rows[field]).to_numpy(), 3 * _LONGEST_CELL)
    is_kept, most = np.zeros(len(log), bool), _MOST_ROWS
    while most:
        for one in found:
            is_kept[one.rows[:most]] = True
        if sizes[is_kept].sum() <= room:
            break
        is_kept[:], most = False, most // 2
    kept = order[is_kept[order]]
    index = np.full(len(log), -1)
    index[kept] = np.arange(len(kept))
    figures = [
        replace(
            one.figure,
            count=len(one.rows),
            rows=tuple(index[one.rows[:most]].tolist()),
            places=places_of(places[one.rows]),
        )
        for one in found
    ]
    own = log.rows.take(pa.array(kept, pa.int64())).to_pydict()
    cells = ([_shortened(cell) for cell in own[field]] for field in fields)
    origins = (f"{file}:{line}" for file, line in zip(own[FILE], own[LINE], strict=True))
    rows = tuple(zip(*cells, strict=True))
    return figures, Excerpt(fields, rows, tuple(origins), tuple(places[kept].tolist()))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"
