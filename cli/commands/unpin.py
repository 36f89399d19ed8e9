"""`sitrep unpin`."""

from cli.models import changing_releases
from cli.options import Home, Text
from warehouse.store.workspace import Workspace


def unpin(system: str, /, *, reason: Text = "By hand.", home: Home = None) -> None:
    """Free the champion."""
    with changing_releases(Workspace.open(home), system) as releases:
        print(f"{releases.set_pin(False, reason)} may be replaced by the gate again.")
