"""Brings pretrained models into a workspace, and says which are still to come."""

import shutil
from pathlib import Path

from sitrep.artifacts.downloads import REVISIONS, download
from sitrep.artifacts.manifest import MANIFEST, seal, verify, verify_if_sealed
from sitrep.artifacts.pretrained import bundled_models, is_path, lacking
from sitrep.interface.errors import DamagedError, InputError
from warehouse.store.workspace import Workspace, place


def wanted(workspace: Workspace) -> dict[str, list[str]]:
    """Each model that `pull` brings, by hub name, with the parts of sitrep that start from it."""
    users = workspace.settings_once_pulled.pretrained_users()
    return {name: own for name, own in users.items() if not is_path(name)}


def pull_advice(workspace: Workspace) -> str | None:
    """What `sitrep pull` would add, if anything."""
    missing = [
        f"{name} for the {' and '.join(users)}"
        for name, users in wanted(workspace).items()
        if not (workspace.pretrained / name / MANIFEST).is_file()
    ]
    return f"`sitrep pull` would add {'; '.join(missing)}." if missing else None


def is_pulled(workspace: Workspace, name: str) -> bool:
    try:
        verify(workspace.pretrained / name)
    except DamagedError:
        return False
    return True


def pull_model(workspace: Workspace, name: str, bundle: Path | None = None) -> None:
    """It appears whole or not at all. What a download has finished waits for the next try."""
    unfinished, source = workspace.scratch / "pulling" / name, _at_hand(name, bundle)
    revision = None if source else REVISIONS.get(name)
    with workspace.lock("pull"):
        if source:
            verify_if_sealed(source)
            workspace.remove(unfinished)
            shutil.copytree(source, unfinished, copy_function=shutil.copyfile)
        else:
            download(name, unfinished, revision)
        shutil.rmtree(unfinished / ".cache", ignore_errors=True)
        seal(unfinished, {"name": name, "revision": revision})
        workspace.remove(workspace.pretrained / name)
        place(unfinished, workspace.pretrained / name)


def _at_hand(name: str, bundle: Path | None) -> Path | None:
    if not bundle:
        return None if lacking(bundled_models() / name) else bundled_models() / name
    places = [bundle / inner / name for inner in ("models", "pretrained", "")]
    if not (folder := next(filter(Path.is_dir, places), None)):
        raise InputError(f"{bundle} does not have {name}. Make a bundle with `make bundle`.")
    if missing := lacking(folder):
        raise InputError(f"{folder} holds no {missing}.")
    return folder
