"""Makes a workspace, and finds the settings that a command works with."""

from contextlib import AbstractContextManager, nullcontext
from importlib.resources import files
from string import Template

from schemas.settings import SETTINGS_FILE, Settings
from sitrep.reading.kinds import KINDS
from warehouse.store.workspace import Workspace


def create(workspace: Workspace, preset: str, synthetic: bool = False) -> None:
    """Add whatever the workspace lacks. Nothing that it has is changed."""
    from warehouse.store.database import publish  # slow to import, and few commands need it

    for folder in (workspace.out, *(workspace.inbox / kind for kind in KINDS)):
        folder.mkdir(parents=True, exist_ok=True)
    templates = files("cli") / "templates"
    settings = Template((templates / SETTINGS_FILE).read_text(encoding="utf-8"))
    texts = {
        "prefect.yaml": (templates / "prefect.yaml").read_text(encoding="utf-8"),
        SETTINGS_FILE: settings.substitute(preset=preset, marks="synthetic = true\n" * synthetic),
    }
    for name, text in texts.items():
        if not (workspace.home / name).exists():
            workspace.write_text(workspace.home / name, text)
    publish(Workspace.open(workspace.home))


def pulled_models(home: str | None) -> AbstractContextManager[None]:
    """The workspace's, where there is one."""
    workspace = Workspace.find(home)
    return workspace.with_pulled_models() if workspace and workspace.exists else nullcontext()


def settings_or_defaults(home: str | None) -> Settings:
    """For commands that also work outside a workspace."""
    workspace = Workspace.find(home)
    if workspace and (workspace.exists or home):
        return Workspace.open(workspace.home).settings
    return Settings.from_mapping({})
