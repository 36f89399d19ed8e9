"""What the processes of one test run share: folders that are made once, and a Prefect server."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from flows.server.connection import START_SECONDS, answers, point_at
from warehouse.store.locks import locked

_FOLDER = "TEST_RUN_FOLDER"
_STARTUP = str(Path(__file__).with_name("startup"))


@contextmanager
def opened():
    """Pytest's first process holds this open. The others inherit its environment."""
    with tempfile.TemporaryDirectory(prefix="sitrep-tests-", ignore_cleanup_errors=True) as folder:
        for name in [name for name in os.environ if name.startswith(("PREFECT_", "SITREP_"))]:
            del os.environ[name]
        os.environ.update(
            {_FOLDER: folder},
            PYTHONPATH=os.pathsep.join(filter(None, (_STARTUP, os.environ.get("PYTHONPATH")))),
            # glibc would hand each freed tensor back to the system, and fault it in again.
            MALLOC_MMAP_THRESHOLD_=str(1 << 30),
            MALLOC_TRIM_THRESHOLD_=str(1 << 30),
            PREFECT_HOME=str(Path(folder, "prefect")),
            PREFECT_LOGGING_LEVEL="CRITICAL",
            PREFECT_LOGGING_TO_API_ENABLED="false",
            PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW="ignore",
        )
        import_module("flows")  # turns Prefect's calls to outside hosts off
        os.mkfifo(Path(folder, "lifeline"))
        with Path(folder, "lifeline").open("r+b", buffering=0):
            yield


def once(name, fill):
    """A folder that the first process to ask has filled with `fill(folder)`. Do not change it."""
    folder = Path(os.environ[_FOLDER], name)
    with locked(folder.with_suffix(".lock")):
        if not (done := folder.with_suffix(".done")).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            done.touch()
    return folder


def prefect_address():
    """That of the run's one server, which starts when it is first asked for."""
    folder = once("server", _start_server)
    address = (folder / "address").read_text()
    assert answers(address, START_SECONDS), (folder / "log").read_text()
    return address


def _start_server(folder):
    """It ends when its input closes, which is when pytest's first process ends."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        (folder.parent / "lifeline").open("rb") as lifeline,
        (folder / "log").open("w") as log,
        patch.dict(os.environ),
    ):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
        point_at(address, folder)
        subprocess.Popen(
            [sys.executable, "-P", "-m", "flows.server.temporary", str(listener.fileno())],
            stdin=lifeline,
            stdout=log,
            stderr=log,
            pass_fds=[listener.fileno()],
        )
    (folder / "address").write_text(address)


@contextmanager
def on_shared_server():
    """Flows in this process use the shared server. The environment is put back afterwards."""
    from prefect.settings import PREFECT_API_URL, temporary_settings

    address = prefect_address()
    # Prefect read the environment when it was imported, so it has to be told as well.
    with (
        patch.dict(os.environ, PREFECT_API_URL=address),
        temporary_settings({PREFECT_API_URL: address}),
    ):
        yield
