"""A profile as a workspace holds it: tables of the settings file, and a file of templates."""

import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from schemas.settings import DEFAULT_SOURCE, SETTINGS_FILE, Settings
from sitrep.interface.errors import InputError
from sitrep.profiles.profile import Profile, as_table
from sitrep.writer.templates import read_templates
from warehouse.models.serving import TEMPLATES, own_templates
from warehouse.store.workspace import Workspace

PROFILES = "profiles"  # the workspace's folder for those that it was given


def templates_path(workspace: Workspace, name: str) -> Path:
    return workspace.home / TEMPLATES / f"{name}.txt"


def held_profile(workspace: Workspace, name: str) -> Profile | None:
    """The source as it stands now, with every edit. None if it has no file of templates."""
    settings, text = workspace.settings, own_templates(workspace).get(f"{TEMPLATES}/{name}.txt")
    if name == DEFAULT_SOURCE or name not in settings.sources or text is None:
        return None
    kinds = read_templates(text, f"{TEMPLATES}/{name}.txt")
    usages = list(map(settings.systems["checker"].lexicon.of, kinds))
    overview = settings.overview.get(name)
    return Profile(
        name=name,
        source=settings.sources[name],
        words={word: own for usage in usages for word, own in usage.words.items()},
        roles={field: own for usage in usages for field, own in usage.roles.items()},
        overview=overview.model_dump(mode="json", exclude_defaults=True) if overview else {},
        templates=text,
    )


def install(workspace: Workspace, profile: Profile, replace: bool = False) -> list[Path]:
    """The files that it wrote. The rest of the settings file stays as it was typed."""
    settings, templates = workspace.home / SETTINGS_FILE, templates_path(workspace, profile.name)
    with workspace.lock("settings"):
        is_other = templates.exists() and templates.read_text("utf-8-sig") != profile.templates
        if is_other and not replace:
            raise InputError(
                f"{templates} is there already. Give another --name, or --force to replace it."
            )
        text = _with_tables(settings.read_text(encoding="utf-8-sig"), _tables(profile))
        try:
            Settings.from_mapping(tomllib.loads(text))
        except InputError as error:
            raise InputError(f"The profile {profile.name} cannot be applied: {error}") from error
        # Templates with no source do nothing, so they go first.
        workspace.write_text(templates, profile.templates)
        workspace.write_text(settings, text)
    return [settings, templates]


def _tables(profile: Profile) -> dict[tuple[str, ...], dict[str, Any]]:
    source = profile.source.model_dump(mode="json", exclude_defaults=True)
    if (group := profile.source.group) and group.time:
        source["group"]["minutes"] = group.minutes
    vocabulary = profile.model_dump(include={"roles", "words"}, exclude_defaults=True)
    return {
        ("sources", profile.name): source,
        ("overview", profile.name): profile.overview,
        **{("checker", "types", kind): vocabulary for kind in profile.report_types},
    }


def _with_tables(text: str, tables: dict[tuple[str, ...], dict[str, Any]]) -> str:
    document = tomlkit.parse(text)
    for (*parents, name), values in tables.items():
        parent: Any = document
        for key in parents:
            if key not in parent:
                parent[key] = tomlkit.table(is_super_table=True)
            parent = parent[key]
        if name in parent:
            del parent[name]
        if values:
            is_inline = isinstance(parent, tomlkit.items.InlineTable)
            parent[name] = values if is_inline else as_table(values)
    return tomlkit.dumps(document)
