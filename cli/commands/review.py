"""`sitrep review`."""

import logging
from typing import Annotated

from cli.options import Format, Home, Several
from cli.output import print_records
from warehouse.datasets.corrections import decide
from warehouse.store.database import open_published, publish
from warehouse.store.engine import rows
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_COLUMNS = ("correction_id", "exercise_id", "report_id", "draft", "correction", "reason")


def review(
    *,
    accept: Annotated[list[str] | None, Several] = None,
    refuse: Annotated[list[str] | None, Several] = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """List or decide corrections that are held.

    Args:
        accept: The ids of those to learn from, or `all`.
        refuse: The ids of those never to learn from, or `all`.
    """
    workspace = Workspace.open(home)
    for names, status in ((refuse, "refused"), (accept, "accepted")):
        if names:
            with workspace.in_use(), workspace.lock("lake"):
                every = [row["correction_id"] for row in _held(workspace)]
                decide(Records(workspace), chosen := every if names == ["all"] else names, status)
                publish(workspace)
            log.info("%d corrections are %s, from the next run on.", len(chosen), status)
    print_records(format, _COLUMNS, _held(workspace))


def _held(workspace: Workspace) -> list[dict[str, str]]:
    with open_published(workspace) as connection:
        query = "FROM corrections WHERE status = 'held' ORDER BY exercise_id, report_id"
        return rows(connection, query)
