"""Logs that an earlier edition of the reader put into the lake.

Each is read once more. One that comes out the same keeps its id, and all that was made from it.
One that does not becomes a new version, whose tables take the splits of those that held their rows.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from schemas import lake
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import MANIFEST, read_manifest
from sitrep.reading.reader import EDITION
from warehouse.intake.lake import FOREBEARS, MOMENTS, ROWS
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.engine import Connection, connect, rows, scan, sql
from warehouse.store.records import naming_damage
from warehouse.store.workspace import Workspace

_CHANGES = {
    "dropped": "rows that it no longer takes",
    "added": "rows that it now takes",
    "altered": "rows that it reads differently",
    "reordered": "tables put in time order",
    "renamed": "tables with new ids, which keep the splits of their rows",
}


def renewed_id(file_id: str, edition: int = EDITION) -> str:
    return fingerprint(file_id, "edition", edition)


def held_id(catalogue: Catalogue, file_id: str) -> str:
    """The id that the lake has this reading under."""
    held = {version.file_id for version in catalogue.versions if version.status == "ingested"}
    renewed = (renewed_id(file_id, edition) for edition in range(EDITION, 1, -1))
    return next(filter(held.__contains__, renewed), file_id)


def is_outdated(workspace: Workspace, version: FileVersion) -> bool:
    folder = folder_of(workspace, version.kind, version.file_id)
    if version.kind != "logs" or not (folder / MANIFEST).exists():
        return False
    return (
        not _stamp(workspace, version).exists()
        and read_manifest(folder).get("edition", 1) < EDITION
    )


def confirm(workspace: Workspace, version: FileVersion) -> None:
    """Note that this edition reads the file alike. The note only spares reading it again."""
    stamp = _stamp(workspace, version)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()


def _stamp(workspace: Workspace, version: FileVersion) -> Path:
    return workspace.scratch / "read-alike" / f"{version.file_id}-{EDITION}"


def mended_lines(catalogue: Catalogue, version: FileVersion) -> Sequence[int]:
    """The lines of this content that have come back from quarantine in a sheet."""
    ids = {other.file_id for other in catalogue.versions if other.sha256 == version.sha256}
    places = (place.partition(":") for sheet in catalogue.live("logs") for place in sheet.mends)
    return [int(line) for file_id, _, line in places if file_id in ids and line.isdecimal()]


def changes(held: Path, staged: Path, source: str) -> str:
    """How two lake folders of one file differ, if they do. The later gets its tables' forebears."""
    with _compared(held, staged) as connection:
        [counts] = rows(connection, "FROM changes")
        if counts["renamed"]:
            connection.execute(
                "COPY (SELECT $source AS source, * FROM renamed) TO $path",
                {"source": source, "path": str(staged / FOREBEARS)},
            )
        fields = [connection.table(view).columns for view in ("held", "staged")]
    said = [f"{_CHANGES[name]}: {count}" for name, count in counts.items() if count]
    if new := [name for name in fields[1] if name not in fields[0]]:
        said.append(f"new fields: {', '.join(new)}")
    return "; ".join(said)


@contextmanager
def _compared(held: Path, staged: Path) -> Iterator[Connection]:
    with connect(staged.parent) as connection, naming_damage([held / ROWS]):
        scan(connection, "held", [held / ROWS], lake.PROVENANCE)
        scan(connection, "staged", [staged / ROWS], lake.PROVENANCE)
        scan(connection, "moments", filter(Path.exists, [staged / MOMENTS]), lake.MOMENTS)
        connection.execute(sql("changed_lines"))
        yield connection
