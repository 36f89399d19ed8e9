"""Finds input files, and tells whether one is still being copied."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from sitrep.interface.errors import InputError

_UNFINISHED = (".part", ".partial", ".filepart", ".tmp", ".crdownload")
_SYSTEM_NAMES = ("thumbs.db", "desktop.ini", "__macosx")


def find_files(paths: Iterable[Path | str]) -> list[Path]:
    """The named files, and those in the named folders in sorted order, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            if not path.exists():
                raise InputError(f"{path}: there is no such file or folder.")
            for file in _walk(path, frozenset()) if path.is_dir() else [path]:
                found.setdefault(file.resolve(), file)
        except OSError as error:
            raise InputError(f"{error.filename or path}: {error.strerror}.") from error
    return list(found.values())


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if name.startswith((".", "~$")) or name.endswith(_UNFINISHED) or name in _SYSTEM_NAMES:
            continue
        if path.is_dir():
            yield from _walk(path, above | {folder.resolve()})
        elif path.is_file():
            yield path


def still_growing(path: Path, settle_seconds: float) -> bool:
    """Whether the file is open for writing, or changes before it is `settle_seconds` old."""
    try:
        before = path.stat()
        if _open_for_writing(path):
            return True
        # A file server's clock may run ahead of ours, so the wait is capped.
        wait = min(settle_seconds, settle_seconds - (time.time() - before.st_mtime))
        if wait <= 0:
            return False
        time.sleep(wait)
        after = path.stat()
    except FileNotFoundError:
        return True  # a copying tool has just renamed it
    return (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns)


def _open_for_writing(path: Path) -> bool:
    """Linux refuses a read lease on a file that anyone has open for writing."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            # A writer that arrives during the lease would send SIGIO, which ends the process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return not _on_network_share(path)
    except OSError:
        pass  # someone else's file, or a file system without leases
    return False


def _on_network_share(path: Path) -> bool:
    """NFS and SMB also refuse a lease when the server has not delegated the file."""
    device = path.stat().st_dev
    number = f"{os.major(device)}:{os.minor(device)}"
    mounts = Path("/proc/self/mountinfo")
    lines = mounts.read_text(errors="replace").splitlines() if mounts.exists() else []
    return any(
        line.split()[2] == number and line.partition(" - ")[2].startswith(("nfs", "cifs", "smb"))
        for line in lines
    )
