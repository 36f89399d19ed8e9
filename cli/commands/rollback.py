"""`sitrep rollback`."""

from cli.models import changing_releases
from cli.options import Home, Text
from sitrep.interface.errors import InputError
from warehouse.store.records import Records
from warehouse.store.releases import Releases, find_model
from warehouse.store.workspace import Workspace


def rollback(
    system: str,
    /,
    *,
    to: str | None = None,
    no_pin: bool = False,
    reason: Text = "Rolled back by hand.",
    home: Home = None,
) -> None:
    """Go back to the release before, and pin it.

    Args:
        to: Go back to this model.
        no_pin: Let the gate replace it.
    """
    workspace = Workspace.open(home)
    with changing_releases(workspace, system) as releases:
        owner, to = find_model(releases.records, to) if to else (None, None)
        if owner not in (None, system):
            raise InputError(f"{to} is a model of the {owner}.")
        model_id = releases.rollback(reason, to, pin=not no_pin)
    pinned = "" if no_pin else f", pinned until `sitrep unpin {system}`"
    is_model = Releases(Records(workspace), system).standing().champion_id
    print(
        f"{model_id} is the champion again{pinned}."
        if is_model
        else f"The {model_id} serve again{pinned}."
    )
