"""Tells faults that may pass from those that a person must mend, and puts both into words."""

import os
import shutil
from errno import EDQUOT, ENOSPC
from pathlib import Path

from sitrep.interface.errors import SitrepError

_LEAST_ROOM = 8 << 20  # what Prefect needs just to start


def is_disk_full(error: BaseException) -> bool:
    """Arrow, DuckDB and safetensors each raise their own error, with the system's words in it."""
    return any(os.strerror(code) in str(error) for code in (ENOSPC, EDQUOT))


def is_lasting(error: BaseException) -> bool:
    """Whether trying again is pointless."""
    return isinstance(error, SitrepError | PermissionError) or is_disk_full(error)


def first_lasting(error: BaseException | None) -> BaseException | None:
    """On a full disk, Prefect fails in turn while it reports the failure, and hides the cause."""
    while error and not is_lasting(error):
        error = error.__cause__ or error.__context__
    return error


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_ROOM:
        raise OSError(ENOSPC, os.strerror(ENOSPC))


def describe(error: BaseException) -> str:
    if is_disk_full(error):
        return (
            "The disk is full. Nothing stored was lost. Free some space, for example with "
            "`sitrep gc`, and run again."
        )
    if isinstance(error, SitrepError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return f"{type(error).__name__}: {error}" if isinstance(error, Exception) else "It was stopped."
