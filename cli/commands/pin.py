"""`sitrep pin`."""

from cli.models import changing_releases
from cli.options import Home, Text
from warehouse.store.workspace import Workspace


def pin(system: str, /, *, reason: Text = "By hand.", home: Home = None) -> None:
    """Hold the champion in place."""
    with changing_releases(Workspace.open(home), system) as releases:
        print(f"{releases.set_pin(True, reason)} is pinned.")
