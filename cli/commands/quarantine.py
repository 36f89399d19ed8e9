"""`sitrep quarantine`."""

import logging
from pathlib import Path

from cli.commands.sql import print_query
from cli.options import Format, Home
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def quarantine(
    *, out: Path | None = None, csv: bool = False, format: Format = "table", home: Home = None
) -> None:
    """List quarantined rows, or export them.

    Args:
        out: A folder for sheets to mend and ingest again.
        csv: Write CSV sheets in place of XLSX.
    """
    from warehouse.outputs.worksheets import export_quarantine

    workspace = Workspace.open(home)
    if not out:
        query = "SELECT file, line, reason FROM quarantine ORDER BY file, line"
        return print_query(workspace, query, format)
    paths = list(export_quarantine(workspace, out, ".csv" if csv else ".xlsx"))
    for path in paths:
        print(path)
    return log.info(
        "Mend the rows, leave sitrep_origin as it is, and put each sheet into the inbox."
        if paths
        else "No row is in quarantine, other than those of files that were refused whole."
    )
