"""`sitrep run`."""

from cli.options import Home, Minutes
from flows.server.connection import prefect_for
from sitrep.training.systems import named
from warehouse.store.workspace import Workspace


def run(
    *, only: str | None = None, minutes: Minutes = None, force: bool = False, home: Home = None
) -> None:
    """Run the nightly flow now, from the inbox on.

    Args:
        only: Train and evaluate only these systems, joined by commas.
        force: Train afresh even if nothing changed.
    """
    workspace = Workspace.open(home)
    # Mistakes are told before Prefect takes its time to start.
    _ = workspace.settings, named(only)
    with prefect_for(workspace):
        from flows.nightly import nightly

        nightly(only, minutes, force, str(workspace.home))
