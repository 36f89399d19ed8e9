"""`sitrep pull`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from cli.options import Home
from warehouse.models.pulling import is_pulled, pull_model, wanted
from warehouse.store.workspace import Workspace


def pull(
    *, bundle: Annotated[Path | None, Parameter(name="--from")] = None, home: Home = None
) -> None:
    """Bring the preset's pretrained models into the workspace.

    Args:
        bundle: Copy them from this bundle or other workspace, with no network.
    """
    workspace = Workspace.open(home)
    if not (models := wanted(workspace)):
        print(f"The preset {workspace.settings.preset} needs no pretrained model.")
    for name, users in models.items():
        if not (was_here := is_pulled(workspace, name)):
            pull_model(workspace, name, bundle)
        state = "was here already" if was_here else "is here now"
        print(f"{name} {state}, for the {' and '.join(users)}.")
