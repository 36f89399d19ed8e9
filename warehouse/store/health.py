"""The one notion of health: the view `health`, brought up to this moment.

`status`, `doctor`, the history page and the briefing's banner all show these findings.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from warehouse.store.database import open_published, publish
from warehouse.store.engine import HEALTH_VIEWS, Connection, rows, sql
from warehouse.store.faults import is_disk_full
from warehouse.store.observations import Finding, observe, observed
from warehouse.store.runs import is_alive, mark_crashed, open_runs
from warehouse.store.workspace import Workspace

__all__ = ["Finding", "assess", "findings", "findings_over_records", "look", "needs_a_person"]


def look(workspace: Workspace, thorough: bool = False) -> bool:
    """Record and publish what has gone wrong, or right, unseen. True if there was something."""
    with _if_writable(workspace) as writable:
        if writable and bool(mark_crashed(workspace)) | observe(workspace, thorough):
            publish(workspace)
            return True
    return False


def assess(workspace: Workspace, thorough: bool = False) -> list[Finding]:
    """Leaves the database up to date, with what a run in progress has recorded."""
    if not look(workspace, thorough):
        with _if_writable(workspace) as writable:
            if writable:
                publish(workspace)
    with open_published(workspace) as connection:
        return findings(workspace, connection)


def findings(workspace: Workspace, connection: Connection) -> list[Finding]:
    """Problems first. This holds even where nothing can be recorded, as on a full disk."""
    found = [Finding(**row) for row in rows(connection, "FROM record.findings")]
    unended = "SELECT * FROM record.nights WHERE status = 'running' AND nights_ago = 1"
    for night in rows(connection, unended):
        if not is_alive(workspace, night["run_id"]) and night["run_id"] in open_runs(workspace):
            found = [one for one in found if one.kind != "stuck"]
            advice = "Nothing was lost, and the next run takes up its work."
            died = {"message": "A night died.", "advice": advice, "command": "sitrep run"}
            found.append(Finding("problem", "crashed", "", night["heard_at"], 1, **died))
    return sorted(found + observed(workspace), key=_order)


def findings_over_records(workspace: Workspace, connection: Connection) -> list[Finding]:
    """For a step of a run, with a connection from `over_records`."""
    connection.execute(sql(HEALTH_VIEWS))
    return findings(workspace, connection)


def needs_a_person(found: list[Finding]) -> bool:
    return any(one.level == "problem" for one in found)


def _order(one: Finding) -> tuple[object, ...]:
    """As the view has them."""
    return one.level, one.since is None, one.since, one.kind, one.subject


@contextmanager
def _if_writable(workspace: Workspace) -> Iterator[bool]:
    """On a full disk, what was last published will do."""
    try:
        yield os.access(workspace.home, os.W_OK)
    except Exception as error:
        if not (isinstance(error, PermissionError) or is_disk_full(error)):
            raise
