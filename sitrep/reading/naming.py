"""Names a file in a message."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from sitrep.interface.errors import InputError

_DAMAGE = (
    NotImplementedError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
    CalamineError,
    pa.ArrowException,
    UnicodeError,
)


def legible(name: str | Path) -> str:
    """A path as text that can be stored and shown, with any byte that is not UTF-8 as \\xb9."""
    return os.fsencode(name).decode(errors="backslashreplace")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name to our own errors, and our words to those of the libraries."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{legible(path)}: {error}") from error
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{legible(path)}: it cannot be opened: {error.strerror}.") from error
        raise InputError(
            f"{legible(path)}: it is damaged or cut short ({str(error).strip()}). "
            "Copy or export it again."
        ) from error
