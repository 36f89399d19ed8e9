"""`brief`."""

from argparse import Namespace

from flows.server.connection import prefect_for
from warehouse.intake.arrivals import named_offers
from warehouse.store.workspace import Workspace


def brief(arguments: Namespace) -> None:
    workspace = Workspace.open(arguments.home)
    paths = [path.absolute() for path in arguments.logs]
    # Mistakes are told before Prefect takes its time to start.
    _ = workspace.settings, paths and named_offers(paths, "logs", arguments.source)
    with prefect_for(workspace):
        from flows.briefing import brief as flow

        flow(list(map(str, paths)), arguments.source, str(workspace.home))
    print(workspace.out / "briefing.html")
