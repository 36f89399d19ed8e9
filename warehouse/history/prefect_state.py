"""Erases what the Prefect server of `sitrep up` has been told, whether or not it is running."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from sitrep.interface.errors import SitrepError
from warehouse.store.workspace import Workspace

# Each table that holds words of a run, with its column of time.
_TOLD = {
    "log": "timestamp",
    "artifact": "created",
    "artifact_collection": "updated",
    "events": "occurred",
    "event_resources": "occurred",
}
_STATES = ("flow_run_state", "task_run_state")


def forget_since(workspace: Workspace, moment: datetime) -> None:
    """The runs themselves stay, without their logs, artifacts, events and messages."""
    folder = workspace.scratch / "prefect"
    if not (path := folder / "prefect.db").exists():
        return
    since = [f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}"]
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            for table in tables & _TOLD.keys():
                database.execute(f"DELETE FROM {table} WHERE {_TOLD[table]} >= ?", since)
            for table in tables.intersection(_STATES):
                erase = f"UPDATE {table} SET message = NULL, data = NULL WHERE timestamp >= ?"
                database.execute(erase, since)
            database.execute("VACUUM")  # or the text would stay in free pages, and in the log
            (is_busy, *_) = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if is_busy:
                raise sqlite3.OperationalError("it is in use")
    except sqlite3.Error as error:
        raise SitrepError(
            f"{path} may still quote the file ({error}). Stop `sitrep up`, and retract again."
        ) from error
