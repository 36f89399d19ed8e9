"""`sitrep up`."""

from cli.options import Count, Home
from cli.workspaces import create
from flows.server.up import stay_up
from warehouse.store.workspace import Workspace


def up(*, port: Count = 4200, home: Home = None) -> None:
    """Start a Prefect server, a worker and the deployments.

    Args:
        port: On 127.0.0.1.
    """
    workspace = Workspace.open(home)
    preset = workspace.settings.preset
    if not (workspace.home / "prefect.yaml").exists():
        create(workspace, preset)
    stay_up(workspace, port, _announce)


def _announce(address: str) -> None:
    print(f"sitrep is up. Ctrl-C stops it. Prefect's pages are at {address.removesuffix('/api')}")
    print(f"  export PREFECT_API_URL={address} DO_NOT_TRACK=1")
    print("  prefect deployment run nightly/nightly --watch", flush=True)
