"""`sitrep awaiting`."""

import logging
from pathlib import Path

from cli.options import Count, Home
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def awaiting(*, out: Path, limit: Count = 10_000, home: Home = None) -> None:
    """Export the tables with no report, for analysts to write up.

    Args:
        out: An .xlsx or .csv file.
        limit: Most tables.
    """
    from warehouse.outputs.worksheets import export_awaiting

    count, more = export_awaiting(Workspace.open(home), out, limit)
    print(out)
    log.info("%d tables. Fill in `report`, and put the file into inbox/reports.", count)
    if more:
        log.warning("%d more tables await a report. Raise --limit to get them.", more)
