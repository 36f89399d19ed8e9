"""File locks. The system frees one when its holder dies, so a held lock proves a live process."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

log = logging.getLogger(__name__)


def try_lock(path: Path, shared: bool = False) -> IO[bytes] | None:
    """The locked file, which holds the lock until it is closed; None if another holds it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+b")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


@contextmanager
def locked(path: Path, shared: bool = False) -> Iterator[IO[bytes]]:
    if not (file := try_lock(path, shared)):
        log.info("Waiting for another process to finish with the %s.", path.name)
        file = path.open("a+b")
    with file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield file


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
