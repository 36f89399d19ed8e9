"""`sitrep history`."""

from cli.options import Home
from warehouse.store.workspace import Workspace


def history(*, home: Home = None) -> None:
    """Write out/history.html."""
    from warehouse.history.page import write_history

    print(write_history(Workspace.open(home)))
