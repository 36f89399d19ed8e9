"""Starter templates in Korean, made from the parts of a log's columns and nothing else."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from sitrep.facts.data import LATITUDE, LONGITUDE
from sitrep.facts.expressions import Field
from sitrep.facts.language import is_hangul, language
from sitrep.facts.sheet import adds_up
from sitrep.profiles.casting import Cast
from sitrep.profiles.columns import Column
from sitrep.text.particles import agree

_MOST_NUMBERS, _MOST_STATES, _MOST_DETAILS, _MOST_SETS = 6, 3, 8, 8
_MOST_KINDS_OF_STATE = 20
_SHAPES = {"track": "항적", "event": "사건", "status": "현황"}
_PREAMBLE = """\
# Starter templates, made from the roles of the log's columns. Edit them as you like.
# A line with + is said where it has its values, or else the first line with | below it that has.
# With `starter`, what is learned from analysts' reports comes first. Remove it to keep these.
"""
_MOVES = {"이동": "radius(rows) > 0", "복귀": "distance(rows) < 0.05"}
_WORDS = {"speed": "속력", "heading": "침로", "altitude": "고도"}


@dataclass(frozen=True)
class Said:
    """How a template speaks of a column. It prints as the column's expression."""

    column: Column

    def __str__(self) -> str:
        return str(Field(self.column.name))

    @property
    def label(self) -> str:
        """Its header as text of a template, without the unit that follows each value."""
        header = self.column.header
        is_cut = not self.column.is_text and (header.unit or self.column.name.endswith(")"))
        return _text(header.words if is_cut else self.column.name)

    @property
    def unit(self) -> str:
        unit, counters = self.column.role.unit, self.column.header.counters
        counter = min(counters) if len(counters) == 1 and not self.column.role.dimension else ""
        return language("ko")["spelling"]["units"].get(unit, unit) or counter

    @property
    def form(self) -> str:
        """Short cells are quoted, and long ones rounded."""
        if self.column.is_text:
            return ""
        is_whole = self.column.decimals == 0
        return " | rounded" if is_whole or self.column.decimals > 2 else " | thousands marks"

    @property
    def is_numbered(self) -> bool:
        """Whether its names are numbers, which mean nothing without the header."""
        return not all(any(map(str.isalpha, cell)) for cell in self.column.distinct[:200])

    @property
    def is_small(self) -> bool:
        """Whether its tenths matter."""
        return not np.any(abs(self.column.values) >= 200)

    @property
    def is_korean(self) -> bool:
        return all(is_hangul(cell[-1]) for cell in self.column.distinct[:200])

    @property
    def is_serial(self) -> bool:
        """Whether its names are long numbers, under a header that is not Korean."""
        is_long = all(cell.isdigit() and len(cell) > 4 for cell in self.column.distinct[:200])
        return is_long and not any(map(is_hangul, self.column.name))

    @property
    def adds_up(self) -> bool:
        """Whether its total means something, as far as its header shows."""
        column = self.column
        is_amount = column.says("amount", "loss") or column.header.counters
        return bool(is_amount and adds_up(column.role.dimension) and not column.says("level"))


def type_name(shape: str, source: str) -> str:
    return f"{_SHAPES[shape]} {source}"


def starter_words(cast: Cast) -> dict[str, str]:
    """What the words of the starter templates stand for in this log."""
    if cast.shape != "track":
        return {}
    found = {_WORDS[p]: str(Field(c.name)) for p, c in cast.parts.items() if p in _WORDS}
    return {word: own for word, own in found.items() if word != own} | _MOVES


def starter_templates(casts: Mapping[str, Cast]) -> str:
    """For each report type, by the parts that its own rows fill."""
    return _PREAMBLE + "".join(_of_type(name, cast) for name, cast in casts.items())


def _of_type(report_type: str, cast: Cast) -> str:
    # Off a track, a kind may be that of what the entity met, so it does not go before its name.
    loose = [one for part, one in cast.parts.items() if part == "class" and cast.shape != "track"]
    others = [*loose, *cast.others]
    numbers = [one for one in others if one.role.kind == "number" and not _is_counter(one)]
    texts = [one for one in others if one.is_text and not one.is_prose]
    states = [one for one in texts if len(one.distinct) <= _MOST_KINDS_OF_STATE]
    states = [one for one in states if one.says("state", "kind") or cast.varies(one)]
    remarks = [one for one in others if one.is_prose and (len(one.distinct) > 1 or one.filled < 1)]
    if cast.shape == "track":
        # A velocity's components would only repeat the speed.
        numbers = [one for one in numbers if one.role.dimension != "speed" and cast.varies(one)]
    telling = [one for one in texts if one in states or len(one.distinct) > 1]
    details = [one for one in others if one in numbers or one in telling]
    clock = cast.clock
    text = (
        _environment()
        .get_template("starter.txt.jinja")
        .render(
            report_type=report_type,
            shape=cast.shape,
            part=defaultdict(lambda: None, {name: Said(one) for name, one in cast.parts.items()}),
            has_position={LATITUDE, LONGITUDE} <= cast.parts.keys(),
            has_date=cast.is_dated and not any(column.doubt for column in cast.columns),
            names_clock=clock and sum(c.role.kind == clock.role.kind for c in cast.columns) > 1,
            numbers=list(map(Said, numbers[: 2 if cast.shape == "track" else _MOST_NUMBERS])),
            states=list(map(Said, states[:_MOST_STATES])),
            remarks=list(map(Said, remarks[:1])),
            detail_sets=[list(map(Said, own)) for own in _filled_together(details)],
        )
    )
    lines = map(str.strip, text.split("\n"))
    return "".join(f"{'' if line == '¶' else line}\n" for line in lines if line)


def _is_counter(column: Column) -> bool:
    """A row's number, or a second clock."""
    steps = np.diff(column.values)
    is_steady = len(steps) > 10 and steps[0] > 0 and np.mean(steps == steps[0]) > 0.95
    return bool(is_steady and (steps[0] == 1 or column.says("time", "elapsed")))


def _filled_together(columns: list[Column]) -> list[list[Column]]:
    """The usual sets of columns that a row fills, the fullest first."""
    if not columns:
        return []
    filled = np.column_stack([column.codes >= 0 for column in columns])
    patterns, counts = np.unique(filled, axis=0, return_counts=True)
    usual = (patterns[at] for at in np.argsort(-counts, kind="stable")[:_MOST_SETS])
    sets = {tuple(np.flatnonzero(pattern)[:_MOST_DETAILS]): None for pattern in usual}
    return [[columns[at] for at in own] for own in sorted(sets, key=len, reverse=True) if own]


def _as_filled(value: str) -> str:
    """After a number, m is read as 미터."""
    return "2" + value.rpartition("}")[2]


def _text(words: str) -> str:
    """A header stays text in a template."""
    words = " ".join(words.split()).replace("{", "{{").replace("}", "}}")
    return words.replace("[[", "[ [").replace("]]", "] ]")


@cache
def _environment() -> Environment:
    """Braces belong to the templates that are written, so these have other marks."""
    environment = Environment(
        loader=PackageLoader(__package__),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["topic"] = lambda word: word + agree(word, "은/는")
    environment.filters["subject"] = lambda word: word + agree(word, "이/가")
    environment.filters["to"] = lambda text: text + agree(_as_filled(text), "으로/로")
    return environment
