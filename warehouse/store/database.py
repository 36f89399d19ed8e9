"""`warehouse.duckdb`: published from the records by rename, and opened read-only."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import checksum
from sitrep.interface.errors import DamagedError, InputError
from warehouse.store.engine import (
    HEALTH_VIEWS,
    OFFLINE,
    VIEWS,
    Connection,
    connect,
    create_views,
    scan_record,
    set_clock,
    sql,
)
from warehouse.store.records import Records, naming_damage
from warehouse.store.workspace import Workspace, place


def publish(workspace: Workspace, afresh: bool = False) -> None:
    """Add new records to a copy of the database, and rename the copy into place.

    A reader keeps the file that it opened, so it neither blocks this nor sees half of it.
    """
    with workspace.lock("database"), workspace.staging() as area:
        staged = area / workspace.database.name
        if afresh or not _is_as_published(workspace) or not _update_copy(workspace, staged):
            staged = area / "afresh" / staged.name  # a reused name would replay the old file's log
            staged.parent.mkdir()
            with connect(area, staged) as connection:
                _create(connection)
                _update(workspace, connection)
        staged.chmod(0o444)
        # A log left by someone who opened the old file for writing would spoil the new one.
        Path(f"{workspace.database}.wal").unlink(missing_ok=True)
        seal = _seal(staged)
        place(staged, workspace.database)
        workspace.write_text(_seal_path(workspace), seal)


def _seal(database: Path) -> str:
    return f"{_layout()} {checksum(database)}"


def _seal_path(workspace: Workspace) -> Path:
    return workspace.scratch / "database.seal"


def _is_as_published(workspace: Workspace) -> bool:
    """DuckDB finds a damaged block only when a query reads it, and a copy would hand it on."""
    try:
        return _seal_path(workspace).read_text() == _seal(workspace.database)
    except (FileNotFoundError, UnicodeDecodeError):
        return False


def _update_copy(workspace: Workspace, staged: Path) -> bool:
    try:
        shutil.copyfile(workspace.database, staged)
        with connect(staged.parent, staged) as connection:
            return _update(workspace, connection)
    except (FileNotFoundError, duckdb.Error):
        return False  # the records are the truth, so a lost or damaged database is only rebuilt


def _layout() -> str:
    views = [sql(name) for name in (*VIEWS, HEALTH_VIEWS)]
    return f"layout {fingerprint(views, [str(schema) for schema in RECORDS.values()])}"


def _create(connection: Connection) -> None:
    connection.execute("CREATE SCHEMA record; CREATE TABLE record.published (file VARCHAR)")
    connection.execute("INSERT INTO record.published VALUES (?)", [_layout()])
    for name, schema in RECORDS.items():
        connection.register("arriving", schema.empty_table())
        connection.execute(f"CREATE TABLE record.{name} AS FROM arriving")
    create_views(connection)
    connection.execute(sql(HEALTH_VIEWS))


def _update(workspace: Workspace, connection: Connection) -> bool:
    """False where the database holds something that the records no longer do."""
    published = {file for (file,) in connection.execute("FROM record.published").fetchall()}
    stored = {
        name: {f"{name}/{p.name}:{p.stat().st_size}": p for p in Records(workspace).files(name)}
        for name in RECORDS
    }
    if published.difference(*stored.values()) != {_layout()}:
        return False
    for name, files in stored.items():
        if new := {label: path for label, path in files.items() if label not in published}:
            sources = Records(workspace).sources(name, list(new.values()))
            with naming_damage(sources):
                scan_record(connection, f"new_{name}", name, sources)
                connection.execute(f"INSERT INTO record.{name} FROM new_{name}")
            labels = "\n".join(new)
            connection.execute(
                "INSERT INTO record.published SELECT unnest(split(?, chr(10)))", [labels]
            )
    connection.execute("CHECKPOINT")
    return True


@contextmanager
def open_published(workspace: Workspace) -> Iterator[Connection]:
    """A read-only connection. A query that DuckDB refuses raises `InputError`.

    A database that is lost, damaged or an earlier version's is rebuilt first.
    """
    if not workspace.database.exists():
        publish(workspace)
    elif os.access(workspace.home, os.W_OK) and not _is_as_published(workspace):
        with suppress(OSError, duckdb.IOException):  # on a full disk, it may do as it is
            publish(workspace)
    # A second connect(path) in one process would see the file as it was; ATTACH sees it as it is.
    with duckdb.connect(config=OFFLINE) as connection:
        path = str(workspace.database).replace("'", "''")
        try:
            connection.execute(f"ATTACH '{path}' AS warehouse (READ_ONLY); USE warehouse")
        except duckdb.Error as error:
            raise DamagedError(
                f"{workspace.database} cannot be opened ({error}). It is rebuilt from the records "
                "once this user can write to the workspace."
            ) from error
        set_clock(connection)
        try:
            yield connection
        except duckdb.Error as error:
            raise InputError(str(error)) from error
