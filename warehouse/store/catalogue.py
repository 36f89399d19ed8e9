"""Which files have been ingested, and which version of each counts."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Literal

from sitrep.reading.naming import legible
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

# A sheet that we export marks its rows `ORIGIN@SHEET`, and is known as `PATH@SHEET`.
SHEET = "@"


@dataclass(frozen=True)
class FileVersion:
    """`file_id` fingerprints the content and the settings that it was read with.

    `rank` is the order in which files first came. Later versions and new names keep it.
    """

    kind: str
    name: str
    source: str
    status: Literal["ingested", "refused", "renamed", "corrected", "retracted"]
    file_id: str
    sha256: str
    rank: int
    named_source: str | None = None
    rows: int = 0
    tables: int = 0
    quarantined: int = 0
    blank: int = 0
    message: str = ""
    header: tuple[str, ...] = ()
    mends: tuple[str, ...] = ()
    seq: int = 0

    @property
    def path(self) -> str:
        return re.sub(f"{SHEET}[0-9a-f]{{8}}$", "", self.name)


class Catalogue:
    def __init__(self, records: Records) -> None:
        self._records = records
        names = [field.name for field in fields(FileVersion)]
        self.versions = [FileVersion(**{n: row[n] for n in names}) for row in records.read("files")]

    def add(self, version: FileVersion) -> None:
        """Recording a version is what makes it count."""
        self._records.append("files", [asdict(version)])
        self.versions.append(version)

    def latest(self, kind: str, name: str) -> FileVersion | None:
        return next((v for v in reversed(self.versions) if (v.kind, v.name) == (kind, name)), None)

    def live_by_name(self) -> dict[tuple[str, str], FileVersion]:
        """A refused version leaves the one before it in place."""
        latest = {(v.kind, v.name): v for v in self.versions if v.status != "refused"}
        return {key: version for key, version in latest.items() if version.status == "ingested"}

    def live(self, kind: str | None = None) -> list[FileVersion]:
        """Each content once, in the order of first arrival."""
        ranked = sorted(self.live_by_name().values(), key=lambda version: version.rank)
        distinct = {version.file_id: version for version in ranked}
        return [version for version in distinct.values() if kind in (None, version.kind)]

    def retracted(self) -> list[FileVersion]:
        """The versions that were retracted and have not been ingested again."""
        latest = {v.file_id: v for v in self.versions if v.status in ("ingested", "retracted")}
        return [version for version in latest.values() if version.status == "retracted"]


def name_of(workspace: Workspace, path: Path) -> str:
    """A file's identity: its path from the workspace if it lies inside, else its full path."""
    for candidate in (path.absolute(), path.parent.resolve() / path.name):
        if candidate.is_relative_to(workspace.home) and ".." not in candidate.parts:
            return legible(candidate.relative_to(workspace.home).as_posix())
    return legible(path.parent.resolve() / path.name)


def folder_of(workspace: Workspace, kind: str, file_id: str) -> Path:
    return workspace.lake / kind / file_id
