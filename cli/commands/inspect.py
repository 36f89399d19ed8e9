"""`sitrep inspect`."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from cli.inspections import as_record, show
from cli.options import Count, Home
from cli.output import print_records, printable
from schemas.settings import DEFAULT_SOURCE, Settings
from sitrep.interface.errors import InputError
from sitrep.profiles.inspection import inspected
from sitrep.profiles.profile import Profile, profiles_in
from sitrep.profiles.proposal import Proposal, from_profile, from_roles, parts_in, recognised
from sitrep.reading.files import find_files
from sitrep.reading.source import Source
from warehouse.models.profiles import PROFILES, held_profile, install
from warehouse.store.workspace import Workspace

_NO_PROFILE = "none"


def inspect(
    logs: list[Path],
    /,
    *,
    apply: bool = False,
    role: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None,
    minutes: Count | None = None,
    profile: str | None = None,
    name: str | None = None,
    force: bool = False,
    save: Path | None = None,
    samples: Count = 3,
    format: Literal["table", "jsonl"] = "table",
    home: Home = None,
) -> None:
    """Propose how a log is read and reported on.

    Args:
        logs: Files or folders.
        apply: Write the source into sitrep.toml, and its templates into templates/.
        role: COLUMN=ROLE, where it guessed wrong. A role, a unit, or a part such as entity.
        minutes: The stretch of time that one report covers.
        profile: A profile's name or file, or none. By default the one that fits the columns.
        name: Of the source. By default the profile's or the file's.
        force: Propose anew for a log that has a source. With --apply, replace that source.
        save: Write the profile to this file, to share it.
        samples: How many reports are shown.
        format: How the findings are printed.
    """
    if not (files := find_files(logs)):
        raise InputError(f"There is no file in {', '.join(map(str, logs))}.")
    if len(files) > 1 and (name or save or role):
        raise InputError("--name, --role and --save are for one log. Name one file.")
    if save and save.exists():
        raise InputError(f"{save} is there already. Name a new file.")
    wishes = _Wishes(dict(_roles(role or [])), minutes, profile, name, force)
    done: set[str] = set()
    for path in files:
        # Opened for each file, since the one before may have added its source.
        workspace = Workspace.open(home) if apply or Workspace.find(home) else None
        settings = workspace.settings if workspace else Settings.from_mapping({})
        owner, source = settings.source_for(path)
        held = held_profile(workspace, owner) if workspace else None
        if held and (owner in done or not wishes.is_anew):
            proposal = Proposal(held, f"the source {owner} of sitrep.toml", parts_in(held))
        elif held and apply and not force:
            raise InputError(
                f"{path} has the source {owner}. Add --force to replace it and its templates."
            )
        else:
            proposal = _propose(path, workspace, settings, owner, source, wishes)
        found = inspected(path, proposal, samples)
        if format == "jsonl":
            print_records("jsonl", list(record := as_record(found)), [record])
        else:
            show(found)
        if save:
            save.write_text(found.shareable.as_text(), encoding="utf-8")
        news = _applied(workspace, proposal.profile, held, force) if workspace and apply else ""
        done.add(proposal.profile.name if apply else "")
        if format == "table":
            step = f"sitrep brief {shlex.quote(str(path))}"
            if not (apply or proposal.profile is held):
                step = "add --apply, to write this into the workspace."
            print(printable(f"\n{news}Next: {step}\n"))


@dataclass(frozen=True)
class _Wishes:
    roles: dict[str, str]
    minutes: int | None
    profile: str | None
    name: str | None
    force: bool

    @property
    def is_anew(self) -> bool:
        return bool(self.roles or self.minutes or self.profile or self.name or self.force)


def _roles(pairs: list[str]) -> Iterator[tuple[str, str]]:
    for pair in pairs:
        column, _, role = pair.rpartition("=")
        if not (column and role):
            raise InputError(f"--role {pair} is not COLUMN=ROLE, as in --role Unit=entity.")
        yield column.strip(), role.strip()


def _propose(
    path: Path,
    workspace: Workspace | None,
    settings: Settings,
    owner: str,
    source: Source,
    wishes: _Wishes,
) -> Proposal:
    is_owned = owner != DEFAULT_SOURCE
    if is_owned and wishes.name not in (None, owner):
        raise InputError(f"{path} belongs to the source {owner}. Rename that in sitrep.toml.")
    if is_owned and workspace and held_profile(workspace, owner):
        source = _how_it_is_saved(source)
    known = profiles_in(*[workspace.home / PROFILES] if workspace else [])
    if wishes.profile:
        chosen = _named(wishes.profile, known)
        if chosen and wishes.roles:
            raise InputError("--role is for a log with no profile. Edit the profile instead.")
    else:
        is_open = not (wishes.roles or source.group or source.rename)
        chosen = recognised(path, known, source) if is_open else None
    taken = {DEFAULT_SOURCE, *settings.sources} - ({owner} if is_owned else set())
    name = owner if is_owned else wishes.name or ""
    if name in taken:
        raise InputError(f"There is a source named {name} already. Give another --name.")
    if not chosen:
        return from_roles(path, source, name, wishes.roles, wishes.minutes, taken)
    # A further log of a known kind joins the source that is there, with that one's edits.
    sibling = workspace and not name and held_profile(workspace, chosen.name)
    if sibling and not wishes.is_anew and sibling.reads(path):
        return Proposal(
            sibling.also_for(path), f"the source {sibling.name} of sitrep.toml", parts_in(sibling)
        )
    return from_profile(path, chosen, source, name, wishes.minutes, taken)


def _how_it_is_saved(source: Source) -> Source:
    """What a person may have set for the file to be read at all. The rest is proposed anew."""
    counted = {name: rule for name, rule in source.fields.items() if rule.start or rule.counts}
    proposed = dict.fromkeys(("group", "report_type", "exercise_id"))
    return source.model_copy(update={**proposed, "rename": {}, "pick": (), "fields": counted})


def _named(name: str, known: list[Profile]) -> Profile | None:
    if found := next((one for one in known if one.name == name), None):
        return found
    if name != _NO_PROFILE and not Path(name).is_file():
        choices = ", ".join(dict.fromkeys(one.name for one in known))
        raise InputError(f"There is no profile {name}. Give a file, none, or one of: {choices}.")
    return None if name == _NO_PROFILE else Profile.load(Path(name))


def _applied(workspace: Workspace, profile: Profile, held: Profile | None, force: bool) -> str:
    if profile is held:
        return f"The source {profile.name} is there already, and is left as it is.\n"
    settings, templates = install(workspace, profile, force)
    return f"Wrote the source {profile.name} into {settings}, and its templates to {templates}.\n"
