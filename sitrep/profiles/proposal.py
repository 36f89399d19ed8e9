"""Proposes how a log is to be read and reported on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.facts.expressions import Field, call
from sitrep.facts.roles import ROLES, named_role
from sitrep.interface.errors import InputError
from sitrep.profiles.casting import PARTS, Cast
from sitrep.profiles.columns import Column, describe
from sitrep.profiles.profile import Profile, checked_name, file_pattern, slug
from sitrep.profiles.sampling import Sample, sample
from sitrep.profiles.starters import starter_templates, starter_words, type_name
from sitrep.profiles.windows import choose_minutes
from sitrep.reading.kinds import LOGS
from sitrep.reading.reader import read
from sitrep.reading.source import EACH_FILE, FieldRule, Grouping, Source

_MOST_TYPES = 20
_KINDS = {"track": "tracks", "event": "events", "status": "readings of a status"}
_OVERVIEW = {"side": "side", "category": "class", "entity": "entity", "name": "label"}


@dataclass(frozen=True)
class Proposal:
    """`basis` says where the profile comes from. `parts` are the columns' parts, by name."""

    profile: Profile
    basis: str
    parts: Mapping[str, str]
    doubts: tuple[str, ...] = ()


def recognised(path: Path, profiles: Sequence[Profile], base: Source) -> Profile | None:
    """Of the profiles whose columns the log has, the first that asks for most."""
    header = read(path, LOGS, base).layout.header
    fitting = (profile for profile in profiles if profile.fits(header))
    return max(fitting, key=lambda profile: len(profile.needs), default=None)


def from_profile(
    path: Path,
    profile: Profile,
    base: Source,
    name: str = "",
    minutes: int | None = None,
    taken: Collection[str] = (),
) -> Proposal:
    """`base` says how the file is saved, where that cannot be detected. The source gets a name
    that is not `taken`."""
    basis = f"the profile {profile.name}" + f" ({profile.about})" * bool(profile.about)
    given = base.model_dump(exclude_defaults=True)
    own = profile.source.model_dump(exclude_unset=True, exclude={"files"})
    source = Source.model_validate({"files": file_pattern(path)} | given | own)
    name = checked_name(name or _free(profile.name, taken))
    profile = profile.model_copy(update={"source": source, "name": name})
    profile = profile.for_header(read(path, LOGS, base).layout.header)
    return Proposal(_with_window(path, profile, minutes), basis, parts_in(profile))


def from_roles(
    path: Path,
    base: Source,
    name: str = "",
    given: Mapping[str, str] | None = None,
    minutes: int | None = None,
    taken: Collection[str] = (),
) -> Proposal:
    """What `base` sets is kept. `given` are roles or parts that the user has set, by column."""
    reading, given = read(path, LOGS, base), given or {}
    own, layout = sample(reading), reading.layout
    _check(given, own.fields)
    given = dict.fromkeys(base.group.by[:1] if base.group else (), "entity") | dict(given)
    columns = _columns(own.rows, own.fields, given)
    if not any(column.distinct for column in columns):
        raise InputError(f"{path}: no field has a value.")
    cast = Cast(columns, given)
    ours = set(layout.columns.values())
    name = checked_name(name or _free(slug(path.name.partition(".")[0]), taken))
    is_typed = base.report_type or "report_type" in ours
    casts = _by_type(own, given, cast) if is_typed else {type_name(cast.shape, name): cast}
    changes: dict[str, Any] = {"files": base.files or (file_pattern(path),)}
    changes["fields"] = {c.name: FieldRule(**c.rule) for c in columns if c.rule} | base.fields
    changes["report_type"] = base.report_type if is_typed else next(iter(casts))
    if "report_id" not in ours and not base.group:
        changes["group"] = _grouping(cast)
        if not (base.exercise_id or "exercise_id" in ours or cast.is_dated):
            changes["exercise_id"] = EACH_FILE
    for column in filter(lambda one: one.doubt, columns):
        changes["date_order"] = "dmy"
        cast.doubts.append(
            f"In {column.name}, {column.doubt}. It is read day first, and reports leave the date "
            "out. Set the source's date_order, and inspect again."
        )
    profile = Profile(
        name=name,
        source=_declaring_clock(base.model_copy(update=changes), cast),
        roles={column.name: role for column in cast.columns if (role := _setting(column))},
        words={word: own for one in casts.values() for word, own in starter_words(one).items()},
        overview=_overview(cast),
        templates=starter_templates(casts),
    )
    if minutes or not base.group:
        profile = _with_window(path, profile, minutes)
    found = {column.name: part for part, column in cast.parts.items()}
    return Proposal(profile, f"its columns, as {_KINDS[cast.shape]}", found, tuple(cast.doubts))


def parts_in(profile: Profile) -> dict[str, str]:
    named = {part: profile.overview.get(key) for key, part in _OVERVIEW.items()}
    named["event"] = profile.overview.get("event")
    return {column: part for part, column in named.items() if isinstance(column, str)}


def _free(name: str, taken: Collection[str]) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(one for one in names if one not in taken)


def _check(given: Mapping[str, str], fields: Sequence[str]) -> None:
    for field, role in given.items():
        if field not in fields:
            alike = get_close_matches(field, fields, 1) or fields
            raise InputError(f"The log has no column {field}. It has: {', '.join(alike)}.")
        if role not in PARTS and not named_role(role):
            choices = ", ".join((*ROLES, *PARTS))
            raise InputError(f"{field} cannot be {role}. Give a unit, or one of: {choices}.")


def _role_of(setting: str) -> str:
    return "number" if setting == "elapsed" else "category" if setting in PARTS else setting


def _columns(rows: pa.Table, fields: Sequence[str], given: Mapping[str, str]) -> list[Column]:
    return [
        describe(field, rows[field].combine_chunks(), _role_of(given.get(field, "")))
        for field in fields
    ]


def _by_type(own: Sample, given: Mapping[str, str], whole: Cast) -> dict[str, Cast]:
    types = own.rows["report_type"]
    names = [name for name in types.unique().to_pylist() if name][:_MOST_TYPES]
    if len(names) == 1:
        return {names[0]: whole}
    each = {n: _columns(own.rows.filter(pc.equal(types, n)), own.fields, given) for n in names}
    return {n: Cast(one, given) for n, one in each.items() if any(c.distinct for c in one)}


def _grouping(cast: Cast) -> Grouping | None:
    """Events go by their kind and side, and all else by its entity."""
    parts = ("event", "side") if "event" in cast.parts else ("entity",)
    by = tuple(cast.parts[part].name for part in parts if part in cast.parts)
    time = cast.clock.name if cast.clock else None
    if not (by or time):
        cast.doubts.append("Nothing says which rows belong together, so each gets a report.")
        return None
    return Grouping(by=by, time=time)


def _declaring_clock(source: Source, cast: Cast) -> Source:
    """Bare numbers could be times of day, so a count that makes windows must be declared."""
    clock = cast.parts.get("elapsed")
    rules = {clock.name: FieldRule(type="number")} if clock else {}
    return source.model_copy(update={"fields": rules | source.fields})


def _with_window(path: Path, profile: Profile, minutes: int | None) -> Profile:
    group = profile.source.group
    if not (group and group.time):
        if minutes:
            raise InputError(f"{path}: its tables are not cut by time, so --minutes has no use.")
        return profile
    if not minutes and "minutes" in group.model_fields_set:
        return profile
    minutes = minutes or choose_minutes(path, profile.source)
    return profile.with_source(group=group.model_copy(update={"minutes": minutes}))


def _setting(column: Column) -> str:
    """Its role, so that no one table's cells can suggest another. A speed or a height with no
    unit is left to its header, as no setting says that."""
    kind, unit, dimension = column.role
    return kind if kind != "number" else unit or ("" if dimension else kind)


def _overview(cast: Cast) -> dict[str, Any]:
    keys = _OVERVIEW | {"event": "event"}
    overview: dict[str, Any] = {k: cast.parts[p].name for k, p in keys.items() if p in cast.parts}
    lost = [one for one in cast.others if one.role == ("number", "", "") and one.says("loss")]
    measures = {
        column.name: {"value": str(call("total", Field(column.name, ("filled",)))), "weight": 10}
        for column in lost * (cast.shape == "event")
    }
    if measures:
        overview["measures"] = measures
        cast.doubts.append(
            f"The overview adds up {', '.join(measures)} as losses. If a row gives the count so "
            "far, and not what is new, remove that measure."
        )
    return overview
