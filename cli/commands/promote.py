"""`sitrep promote`."""

from cli.models import changing_releases
from cli.options import Home, Text
from warehouse.store.records import Records
from warehouse.store.releases import find_model
from warehouse.store.workspace import Workspace


def promote(model: str, /, *, reason: Text, home: Home = None) -> None:
    """Release a model, whatever the gate said."""
    workspace = Workspace.open(home)
    system, model_id = find_model(Records(workspace), model)
    with changing_releases(workspace, system) as releases:
        releases.promote(model_id, reason)
    print(f"{model_id} is the {system}'s champion.")
