"""`sitrep gc`."""

import logging

from cli.options import Format, Home
from cli.output import print_records
from sitrep.interface.errors import InputError
from warehouse.history import erasure
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def gc(
    *, keep: int = 3, dry_run: bool = False, format: Format = "table", home: Home = None
) -> None:
    """Remove old models and other artifacts.

    Args:
        keep: Earlier releases to keep.
        dry_run: Show what would be removed.
    """
    if keep < 0:
        raise InputError("--keep must be 0 or more.")
    garbage = erasure.collect_garbage(Workspace.open(home), keep, dry_run)
    print_records(format, ("path", "bytes"), map(vars, garbage))
    megabytes = sum(item.bytes for item in garbage) / 1e6
    log.info("%s %.1f MB.", "Would free" if dry_run else "Freed", megabytes)
