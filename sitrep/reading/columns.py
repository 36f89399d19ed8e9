"""Maps a file's column names to ours, by the kind's aliases and the source's settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sitrep.interface.errors import InputError
from sitrep.reading.cleaning import clean_name
from sitrep.reading.clock_columns import clock_columns
from sitrep.reading.grid import Grid, Header
from sitrep.reading.header import IsKnown
from sitrep.reading.kinds import RESERVED_PREFIX, Kind, name_key
from sitrep.reading.source import FieldRule, Grouping, Source


@dataclass(frozen=True)
class Columns:
    """What is taken from a file. Every name here is ours."""

    places: Mapping[str, int]
    """Where the file has each column that is read: own columns, fields and grouping columns."""
    fields: tuple[str, ...]
    rules: Mapping[str, FieldRule]
    group: Grouping | None
    notes: tuple[str, ...]
    named: Mapping[str, int]
    """Where the file has each column, read or not."""
    time: str | None = None
    day: str | None = None
    """The columns that put a grouped table's rows in time order."""


def known_names(kind: Kind, source: Source) -> IsKnown:
    """A test for the names that a header is expected to hold."""
    keys = set(map(name_key, (*source.rename, *source.drop, *_declared(source))))

    @lru_cache(maxsize=4096)
    def is_known(text: str) -> bool:
        name = text.lstrip("# ")
        return len(name) < 200 and (name_key(name) in keys or kind.own_column(name) is not None)

    return is_known


def is_reserved(name: str) -> bool:
    return name.lower().startswith(RESERVED_PREFIX)


def map_columns(grid: Grid, kind: Kind, source: Source) -> Columns:
    header = grid.header
    if not kind.has_fields:
        source = Source(rename=source.rename, drop=source.drop)
    names, notes = _our_names(header.names, kind, source)

    def find(wanted: str) -> str | None:
        return _match(kind.own_column(wanted) or wanted, names)

    def need(wanted: str, setting: str) -> str:
        if (name := find(wanted)) is None:
            raise InputError(
                f"it has no column {wanted}, which {setting} asks for. Its columns are "
                f"{', '.join(header.names)}. Name the right one in rename."
            )
        return name

    for column in kind.required:
        need(column, f"the kind {kind.name}")
    group = source.group
    if group:
        by = tuple(need(name, "group.by") for name in group.by)
        time = group.time and need(group.time, "group.time")
        date = group.date and need(group.date, "group.date")
        group = group.model_copy(update={"by": by, "time": time, "date": date})
    rules = {}
    for wanted, rule in source.fields.items():
        if name := need(wanted, f"fields.{wanted}.required") if rule.required else find(wanted):
            rules[name] = rule
        else:
            notes.append(f"fields.{wanted} names a column that the file lacks")

    dropped = {find(name) for name in source.drop}
    offered = [
        name
        for place, name in enumerate(names)
        if place not in header.spare and name not in dropped and not is_reserved(name)
    ]
    own = [name for name in kind.columns if name in offered]
    picked = [need(name, "pick") for name in source.pick] or offered
    fields = [name for name in picked if kind.has_fields and name in offered and name not in own]
    named = {
        name: names.index(name)
        for place, name in enumerate(names)
        if place not in header.spare and not is_reserved(name)
    }
    time = day = None
    if group:
        candidates = {
            n: at for n, at in named.items() if n not in kind.columns or n in group.columns
        }
        time, day, needs_day = clock_columns(grid, candidates, rules, group)
        if group.time and needs_day and not day:
            notes.append(f"{time} has no date beside it, so all its times count as one day's")
    read = dict.fromkeys(filter(None, [*own, *fields, *_declared_in(group), time, day]))
    for name in read:
        _check_once(name, names, header)
    if kind.has_fields and not fields and "report_id" not in own:
        raise InputError("it has no column that could be a field. Check pick, drop and the kind.")
    places = {name: names.index(name) for name in read}
    fields = list(dict.fromkeys(fields))
    return Columns(places, tuple(fields), rules, group, tuple(notes), named, time, day)


def _declared_in(group: Grouping | None) -> list[str]:
    return list(group.columns) if group else []


def _declared(source: Source) -> list[str]:
    return [*source.fields, *source.pick, *_declared_in(source.group)]


def _match(wanted: str, names: Sequence[str]) -> str | None:
    """The name as written, or else one that differs only in case and spacing."""
    if (exact := clean_name(wanted)) in names:
        return exact
    key = name_key(wanted)
    return next((name for name in names if name_key(name) == key), None)


def _our_names(header: Sequence[str], kind: Kind, source: Source) -> tuple[list[str], list[str]]:
    renames, notes = {}, []
    for old, new in source.rename.items():
        if name := _match(old, header):
            renames[name] = clean_name(new)
        else:
            notes.append(f"rename names {old}, a column that the file lacks")
    names = [renames.get(name, name) for name in header]
    # A field is spelled as in the settings, so a change of case in the file makes no new field.
    spelling = {_match(wanted, names): clean_name(wanted) for wanted in _declared(source)[::-1]}
    return [kind.own_column(name) or spelling.get(name, name) for name in names], notes


def _check_once(name: str, names: Sequence[str], header: Header) -> None:
    first, *others = (header.names[place] for place, other in enumerate(names) if other == name)
    if others and first == others[0]:
        raise InputError(
            f"the column {first} appears more than once. Give each column a name of its own; "
            "if the names are on another line, set header_line."
        )
    if others:
        raise InputError(
            f"the columns {first} and {others[0]} are both read as {name}. Give one of them "
            "another name, in the file or with rename."
        )
