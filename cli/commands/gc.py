"""`sitrep gc`."""

import logging

from cli.options import Format, Home
from cli.output import print_records
from sitrep.interface.errors import InputError
from warehouse.history.garbage import collect_garbage
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def gc(
    *, keep: int | None = None, dry_run: bool = False, format: Format = "table", home: Home = None
) -> None:
    """Remove old models and other artifacts.

    Args:
        keep: Earlier releases to keep, and as many challengers. By default gc.keep, which is 3.
        dry_run: Show what would be removed.
    """
    workspace = Workspace.open(home)
    keep = workspace.settings.gc.keep if keep is None else keep
    if keep < 0:
        raise InputError("--keep must be 0 or more.")
    garbage = collect_garbage(workspace, keep, dry_run)
    print_records(format, ("path", "bytes"), map(vars, garbage))
    megabytes = sum(item.bytes for item in garbage) / 1e6
    log.info("%s %.1f MB.", "Would free" if dry_run else "Freed", megabytes)
