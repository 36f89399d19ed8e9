"""`init`, `simulate` and `settings`."""

import logging
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from cli.output import print_records
from schemas.settings import SETTINGS_FILE, Settings
from sitrep.interface.errors import InputError
from sitrep.interface.options import Options
from sitrep.reading.kinds import KINDS
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def init(arguments: Namespace) -> None:
    named = arguments.folder or arguments.home or os.environ.get("SITREP_HOME") or "."
    workspace = Workspace(Path(named).expanduser().resolve())
    if workspace.exists and arguments.preset not in (None, workspace.settings.preset):
        raise InputError(
            f"{workspace.home} is a workspace with the preset {workspace.settings.preset}. "
            f"Change `preset` in its {SETTINGS_FILE}."
        )
    existed = workspace.exists
    create(workspace, arguments.preset or ("cpu" if existed else default_preset()))
    state = "was a workspace already" if existed else "is ready"
    print(f"{workspace.home} {state}, with the preset {workspace.settings.preset}.")
    print(f"Put logs into {workspace.inbox / 'logs'}, then use `sitrep run`.")


def default_preset() -> str:
    if not shutil.which("nvidia-smi"):  # spares the import of torch
        return "cpu"
    import torch

    return "gpu" if torch.cuda.is_available() else "cpu"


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


def simulate(arguments: Namespace) -> None:
    from sitrep.simulator.inbox import simulate_inbox

    sizes = arguments.reports, arguments.seed, arguments.exercises
    paths = simulate_inbox(arguments.out, *sizes, arguments.kinds)
    log.info("These files are synthetic: every exercise, unit and place is invented.")
    print(*paths, sep="\n")


def settings(arguments: Namespace) -> None:
    present = settings_or_defaults(arguments.home)
    rows = [
        *_listed(present, ""),
        *(r for n, s in present.systems.items() for r in _listed(s, f"{n}.")),
    ]
    print_records(arguments.format, ("setting", "value", "meaning"), rows)


def settings_or_defaults(home: str | None) -> Settings:
    """For commands that also work outside a workspace."""
    workspace = Workspace.find(home)
    if workspace and (workspace.exists or home):
        return Workspace.open(workspace.home).settings
    return Settings.from_mapping({})


def _listed(options: Options, prefix: str) -> Iterator[dict[str, Any]]:
    for name, field in type(options).model_fields.items():
        value = getattr(options, name)
        if isinstance(value, Options):
            yield from _listed(value, f"{prefix}{name}.")
        elif not isinstance(value, dict):
            shown = "(set)" if name == "webhook" and value else value  # it may hold a secret
            yield {"setting": prefix + name, "value": shown, "meaning": field.description}
