"""The Prefect server of a run that has no other. It ends when its input closes.

Prefect's own temporary server migrates an empty database at every start, and outlives a killed run.
"""

import asyncio
import gc
import os
import shutil
import socket
import sqlite3
import sys
import threading
import uuid
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path


def _prepare(database: Path) -> None:
    """Copy the empty database that an earlier run migrated, or migrate one and leave a copy."""
    from prefect.server.database import provide_database_interface

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sitrep")
    empty = cache / f"prefect-{version('prefect')}.db"
    with suppress(OSError, sqlite3.Error):
        shutil.copyfile(empty, database)
        with closing(sqlite3.connect(database)) as copy:
            copy.execute("SELECT * FROM alembic_version")
            if copy.execute("PRAGMA quick_check").fetchall() == [("ok",)]:
                return
    database.unlink(missing_ok=True)
    asyncio.run(provide_database_interface().create_db())
    with suppress(OSError, sqlite3.Error), closing(sqlite3.connect(database)) as migrated:
        cache.mkdir(parents=True, exist_ok=True)
        staged = cache / uuid.uuid4().hex
        try:
            migrated.execute("VACUUM INTO ?", [str(staged)])
            staged.replace(empty)
        finally:
            staged.unlink(missing_ok=True)


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(0)


def _main(listener: socket.socket) -> None:
    threading.Thread(target=_end_with_input, daemon=True).start()
    os.environ.update(
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_LOGGING_LEVEL="CRITICAL",
    )
    gc.disable()  # building the API makes many objects, and no garbage to speak of
    import uvicorn
    from prefect.server.api.server import create_app

    _prepare(Path(os.environ["PREFECT_HOME"], "prefect.db"))
    app = create_app(ephemeral=True)
    gc.freeze()
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on")).run([listener])


if __name__ == "__main__":
    _main(socket.socket(fileno=int(sys.argv[1])))
