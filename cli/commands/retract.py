"""`sitrep retract`."""

import os

from cli.options import Home
from cli.output import printable
from warehouse.history import erasure
from warehouse.store.workspace import Workspace


def retract(file: str, /, *, dry_run: bool = False, home: Home = None) -> None:
    """Erase a file that was ingested by mistake.

    Args:
        dry_run: Show what would be erased.
    """
    done = erasure.retract(Workspace.open(home), file, dry_run)
    verb = "Would erase" if dry_run else "Erased"
    print(
        printable(f"{verb} {', '.join(done.names)}: {done.rows} rows in {done.versions} versions.")
    )
    print(f"Models that learned from it: {', '.join(done.models) or 'none'}.")
    if os.environ.get("PREFECT_API_URL"):
        print("The logs of a Prefect server of your own may quote it, and are not touched.")
    for model_id in done.serving:
        print(
            f"{model_id} still serves, and holds names from the file. The next run trains afresh; "
            "release that model with `sitrep promote`, then use `sitrep gc --keep 0`."
        )
