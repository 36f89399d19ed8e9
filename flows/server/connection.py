"""Points Prefect at the right server, before it is imported."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from importlib import import_module
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from flows import LOGGERS, TEMPORARY_SERVER
from sitrep.interface.errors import SitrepError
from warehouse.store.faults import require_room
from warehouse.store.locks import is_held
from warehouse.store.workspace import Workspace

POOL = "sitrep"
START_SECONDS = 300


def prefect_home(workspace: Workspace) -> Path:
    """A home of our own, so that no profile of the user's sends runs to an outside server."""
    return workspace.scratch / "prefect"


def address_file(workspace: Workspace) -> Path:
    return prefect_home(workspace) / "address"


@contextmanager
def without_server(workspace: Workspace) -> Iterator[None]:
    """For a flow's tasks called as plain functions. Import the flow inside this."""
    require_room(workspace.home)
    with workspace.staging() as area:
        os.environ["PREFECT_HOME"] = str(area)  # importing it would write in the user's home
        yield


def server_address(workspace: Workspace) -> str | None:
    """The server that the user named, else that of `sitrep up` while it runs."""
    if named := os.environ.get("PREFECT_API_URL"):
        return named
    if is_held(workspace.lock_path("server")) and address_file(workspace).exists():
        return address_file(workspace).read_text()
    return None


def answers(address: str, seconds: float = 5) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{address.rstrip('/')}/health", timeout=seconds):
            return True
    except HTTPError:
        return True  # it is there, and may want a key that Prefect has
    except (OSError, ValueError, HTTPException):
        return False


def point_at(address: str, home: Path) -> None:
    """Make this process and its children use the server at `address`, and keep state in `home`."""
    # Calls to a server on this machine must not leave it.
    hosts = filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
    os.environ.pop("PREFECT_PROFILE", None)
    database = f"sqlite+aiosqlite:///{home / 'prefect.db'}"
    os.environ.update(
        PREFECT_API_URL=address,
        PREFECT_HOME=str(home),
        PREFECT_API_DATABASE_CONNECTION_URL=database,
        PREFECT_SERVER_DATABASE_CONNECTION_URL=database,
    )


@contextmanager
def prefect_for(workspace: Workspace) -> Iterator[None]:
    """With no server, start a temporary one, on a database that nobody else uses."""
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
    require_room(workspace.home)
    with workspace.staging() as area, ExitStack() as stack:
        if address := server_address(workspace):
            if not answers(address):
                raise SitrepError(
                    f"The Prefect server at {address} does not answer. Start it, or unset "
                    "PREFECT_API_URL to run without it."
                )
            point_at(address, area)
            os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", ",".join(LOGGERS))
            os.environ.setdefault("PREFECT_FLOWS_HEARTBEAT_FREQUENCY", "30")
        else:
            stack.enter_context(_temporary_server(area))
        stack.callback(_deliver_events_and_logs)
        yield


@contextmanager
def _temporary_server(home: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
        point_at(address, home)
        os.environ.update({TEMPORARY_SERVER: "1", "PREFECT_LOGGING_TO_API_ENABLED": "false"})
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "flows.server.temporary", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=2,
            pass_fds=[listener.fileno()],
            start_new_session=True,  # after Ctrl-C, the flow still has to report to it
        )
    try:
        with server:
            import_module("flows.nightly")  # while the server starts
            if not answers(address, START_SECONDS):
                raise SitrepError("Prefect's temporary server did not start.")
            yield
    finally:
        del os.environ["PREFECT_API_URL"], os.environ[TEMPORARY_SERVER]


def _deliver_events_and_logs() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all()
    APILogWorker.drain_all()
