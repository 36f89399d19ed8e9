"""`sitrep brief`."""

from pathlib import Path

from cli.options import Home, SourceName
from flows.server.connection import prefect_for, server_address, without_server
from warehouse.intake.arrivals import as_parameter, named_offers
from warehouse.store.workspace import Workspace


def brief(*logs: Path, source: SourceName = None, home: Home = None) -> None:
    """Write the briefing, out/briefing.html.

    Args:
        logs: Ingest and brief these alone.
    """
    workspace = Workspace.open(home)
    paths = [path.absolute() for path in logs]
    # Mistakes are told before Prefect takes its time to start.
    _ = workspace.settings, paths and named_offers(paths, "logs", source)
    asked = list(map(as_parameter, paths)), source, str(workspace.home)
    if server_address(workspace):
        with prefect_for(workspace):
            from flows.briefing import brief as flow

            flow(*asked)
    else:
        with without_server(workspace):
            from flows.briefing import brief_with_no_server

            brief_with_no_server(*asked)
    print(workspace.out / "briefing.html")
