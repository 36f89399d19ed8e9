"""Points Prefect at the right server, before it is imported."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import flows  # noqa: F401  (switches Prefect's telemetry off)
from sitrep.errors import SitrepError
from warehouse.locks import is_held
from warehouse.workspace import Workspace


def prefect_home(workspace: Workspace) -> Path:
    """A home of our own, so that no profile of the user's sends runs to an outside server."""
    return workspace.scratch / "prefect"


def server_address(workspace: Workspace) -> str | None:
    """The server that the user named, else that of `sitrep up` while it runs."""
    address_file = prefect_home(workspace) / "address"
    if is_held(workspace.lock_path("server")) and address_file.exists():
        return os.environ.get("PREFECT_API_URL") or address_file.read_text()
    return os.environ.get("PREFECT_API_URL")


def answers(address: str) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{address.rstrip('/')}/health", timeout=5):
            return True
    except HTTPError:
        return True  # it is there, and may want a key that Prefect has
    except (OSError, ValueError, HTTPException):
        return False


def bypass_proxies() -> None:
    """Calls to a server on this machine must not leave it."""
    hosts = filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)


@contextmanager
def prefect_for(workspace: Workspace) -> Iterator[None]:
    """With no server, Prefect starts a temporary one, on a database that nobody else uses."""
    bypass_proxies()
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
    with workspace.staging() as area:
        os.environ["PREFECT_HOME"] = str(area)
        if address := server_address(workspace):
            if not answers(address):
                raise SitrepError(
                    f"The Prefect server at {address} does not answer. Start it, or unset "
                    "PREFECT_API_URL to run without it."
                )
            os.environ["PREFECT_API_URL"] = address
        os.environ["PREFECT_SERVER_EPHEMERAL_ENABLED"] = str(not address)
        try:
            yield
        finally:
            _stop_temporary_server()


def _stop_temporary_server() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.server.api.server import SubprocessASGIServer

    EventsWorker.drain_all()
    APILogWorker.drain_all()
    SubprocessASGIServer().stop()
