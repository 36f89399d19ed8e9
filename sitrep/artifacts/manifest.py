"""A folder's manifest: what it is, and a checksum of each file in it."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitrep.interface.errors import DamagedError

MANIFEST = "manifest.json"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(folder: Path, facts: Mapping[str, Any]) -> None:
    """Write the manifest. It goes in last, after everything else has reached the disk."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    for path in files:
        with path.open("rb") as stored:
            os.fsync(stored.fileno())
    checksums = {path.relative_to(folder).as_posix(): checksum(path) for path in files}
    with (folder / MANIFEST).open("w", encoding="utf-8") as file:
        json.dump({**facts, "files": checksums}, file, ensure_ascii=False, indent=1)
        file.flush()
        os.fsync(file.fileno())


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise DamagedError(f"{folder} is damaged: {MANIFEST} is missing or unreadable.") from error


def verify(folder: Path) -> None:
    for name, expected in read_manifest(folder)["files"].items():
        if not (folder / name).is_file():
            raise DamagedError(f"{folder} is damaged: {name} is missing.")
        if checksum(folder / name) != expected:
            raise DamagedError(f"{folder} is damaged: {name} differs from what was written.")


def verify_if_sealed(folder: Path) -> None:
    """A folder straight from `fit` has no manifest; a stored or exported one has."""
    if (folder / MANIFEST).exists():
        verify(folder)
