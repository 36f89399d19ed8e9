"""DuckDB connections that fetch nothing, and the SQL files that they run."""

import glob
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from schemas.records import RECORDS
from warehouse.store.records import Records, dataset, naming_damage
from warehouse.store.workspace import Workspace

Connection = duckdb.DuckDBPyConnection

OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
}
VIEWS = ("views", "correction_views")
HEALTH_VIEWS = "health_views"  # slow to bind, so made only where they are read
_MEMORY = "800MB"  # past this DuckDB spills to disk


def sql(name: str) -> str:
    return (files("warehouse") / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def create_views(connection: Connection) -> None:
    for name in VIEWS:
        connection.execute(sql(name))


def set_clock(connection: Connection) -> None:
    """The view `health` then judges by the clock that stamps the records."""
    connection.execute(f"SET VARIABLE clock = '{datetime.now(UTC).isoformat()}'")


@contextmanager
def connect(area: Path, database: Path | None = None) -> Iterator[Connection]:
    """A working connection that spills into `area`."""
    config: dict[str, Any] = OFFLINE | {
        "memory_limit": _MEMORY,
        "temp_directory": str(area / "spill"),
        "preserve_insertion_order": False,
        "storage_compatibility_version": "v1.0.0",  # so that older clients can open the file
    }
    with duckdb.connect(database or ":memory:", config=config) as connection:
        connection.execute("SET enable_progress_bar = false")
        yield connection


def scan(connection: Connection, view: str, paths: Iterable[Path], schema: pa.Schema) -> None:
    """A view over Parquet files that may be large. DuckDB reads them itself, so it knows their
    sizes and builds each join on the small side."""
    if not (names := [glob.escape(str(path)) for path in paths]):
        connection.register(view, schema.empty_table())
        return
    connection.execute(f"SET VARIABLE {view} = ?", [names])
    files = f"read_parquet(getvariable('{view}'), hive_partitioning = false)"
    connection.execute(f"CREATE OR REPLACE TEMP VIEW {view} AS FROM {files}")


def scan_record(connection: Connection, view: str, name: str, paths: Sequence[Path]) -> None:
    """Only `splits` has a row for every table. For the rest, Arrow fills in added columns."""
    if name == "splits":
        scan(connection, view, paths, RECORDS[name])
    else:
        connection.register(view, dataset(paths, RECORDS[name]))


@contextmanager
def over_records(workspace: Workspace) -> Iterator[Connection]:
    """The published views, read straight from the records as they stand now."""
    records = Records(workspace)
    everything = (path for name in RECORDS for path in records.files(name))
    with workspace.staging() as area, connect(area) as connection, naming_damage(everything):
        connection.execute("CREATE SCHEMA record")
        for name in RECORDS:
            scan_record(connection, f"{name}_files", name, records.sources(name))
            connection.execute(f"CREATE VIEW record.{name} AS FROM {name}_files")
        create_views(connection)
        set_clock(connection)
        yield connection


def rows(connection: Connection, query: str, **parameters: object) -> list[dict[str, Any]]:
    return connection.sql(query, params=parameters or None).to_arrow_table().to_pylist()
