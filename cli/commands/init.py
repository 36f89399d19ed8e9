"""`sitrep init`."""

import os
import shutil
from pathlib import Path
from typing import Literal

from cli.options import Home
from cli.workspaces import create
from schemas.settings import SETTINGS_FILE
from sitrep.interface.errors import InputError
from warehouse.models.pulling import pull_advice
from warehouse.store.workspace import Workspace


def init(
    folder: Path | None = None,
    /,
    *,
    preset: Literal["tiny", "cpu", "gpu", "paper"] | None = None,
    home: Home = None,
) -> None:
    """Make a workspace.

    Args:
        folder: Where. By default --home, or else here.
        preset: By default gpu where there is one, or else cpu.
    """
    named = folder or home or os.environ.get("SITREP_HOME") or "."
    workspace = Workspace(Path(named).expanduser().resolve())
    if workspace.exists and preset not in (None, workspace.settings.preset):
        raise InputError(
            f"{workspace.home} is a workspace with the preset {workspace.settings.preset}. "
            f"Change `preset` in its {SETTINGS_FILE}."
        )
    existed = workspace.exists
    create(workspace, preset or ("cpu" if existed else _default_preset()))
    state = "was a workspace already" if existed else "is ready"
    print(f"{workspace.home} {state}, with the preset {workspace.settings.preset}.")
    print("Next: `sitrep inspect LOG --apply`, then `sitrep brief LOG`.")
    print(f"For each night's `sitrep run`, put logs into {workspace.inbox / 'logs'}.")
    if advice := pull_advice(workspace):
        print(advice)


def _default_preset() -> str:
    if not shutil.which("nvidia-smi"):  # spares the import of torch
        return "cpu"
    import torch

    return "gpu" if torch.cuda.is_available() else "cpu"
