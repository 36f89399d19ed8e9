"""A lasting Prefect server, a worker and the deployments, on this machine."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from typing import IO

from flows.aftermath import watch_over
from flows.server.connection import (
    POOL,
    START_SECONDS,
    address_file,
    answers,
    point_at,
    prefect_home,
)
from flows.server.tether import tethered
from sitrep.interface.errors import InputError, SitrepError
from warehouse.store.locks import try_lock
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

LEASES_ON_DISK = "prefect.server.concurrency.lease_storage.filesystem"
_TURNS_BETWEEN_LOOKS = 120
_PREFECT = (sys.executable, "-P", "-m", "prefect")


class _Stopped(BaseException):
    """Somebody asked for the end."""


class _Services(ExitStack):
    """Prefect's processes. They stop in reverse order: a worker hangs once its server has gone."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        # Prefect imports from the current folder first, so it must not be one of the user's.
        self._folder = prefect_home(workspace)
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._asked_to_stop = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: setattr(self, "_asked_to_stop", True))

    def start(self, name: str, *arguments: str, stdout: int = 2) -> None:
        if name not in self._running:
            command = (*_PREFECT, name, "start", *arguments)
            self._running[name] = self.enter_context(tethered(command, self._folder, stdout))

    def run(self, *arguments: str) -> str | None:
        """Run a command to its end. Returns what it printed if it failed."""
        with (self._folder / "command.log").open("w+") as output:
            command = (*_PREFECT, "--no-prompt", *arguments)
            with subprocess.Popen(command, cwd=self._folder, stdout=output, stderr=output) as child:
                try:
                    self.wait(lambda: child.poll() is not None, f"`prefect {arguments[0]}`")
                finally:
                    child.kill()
            output.seek(0)
            return output.read() if child.returncode else None

    def wait(self, is_ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            self.check()
            if time.monotonic() > deadline:
                raise SitrepError(f"{what} was not ready after {START_SECONDS} s.")
            time.sleep(0.2)
        self.check()

    def check(self) -> None:
        if self._asked_to_stop:
            raise _Stopped
        for name, process in self._running.items():
            if process.poll() is not None:
                raise SitrepError(f"The Prefect {name} ended, with status {process.returncode}.")


def stay_up(workspace: Workspace, port: int, announce: Callable[[str], None]) -> None:
    """Returns when a signal asks for the end. `announce` is given the address once all is ready."""
    with _only_server(workspace):
        address_file(workspace).unlink(missing_ok=True)
        _check_port(port)
        try:
            with _Services(workspace) as services:
                announce(_start(workspace, services, port))
                for turn in count():
                    if not turn % _TURNS_BETWEEN_LOOKS:
                        watch_over(Workspace(workspace.home))  # with the settings as they are now
                    time.sleep(0.5)
                    services.check()
        except _Stopped:
            log.info("The worker and the server have stopped.")
        finally:
            address_file(workspace).unlink(missing_ok=True)


def _only_server(workspace: Workspace) -> IO[bytes]:
    for _ in range(5):  # a command that only looks at the lock holds it for an instant
        if lock := try_lock(workspace.lock_path("server")):
            return lock
        time.sleep(0.1)
    file = address_file(workspace)
    where = f", at {file.read_text()}" if file.exists() else ""
    raise InputError(f"{workspace.home} is already up{where}.")


def _check_port(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Port {port} is taken or cannot be used. Choose another with --port."
        ) from error


def _start(workspace: Workspace, services: _Services, port: int) -> str:
    address, home = f"http://127.0.0.1:{port}/api", prefect_home(workspace)
    home.mkdir(parents=True, exist_ok=True)
    point_at(address, home)
    os.environ.update(
        SITREP_HOME=str(workspace.home),
        PREFECT_SERVER_UI_API_URL="/api",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(home / "ui"),
        # It would cancel the catch-up run before a dead run's concurrency slot is freed.
        PREFECT_SERVER_SERVICES_LATE_RUNS_ENABLED="false",
        PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE=LEASES_ON_DISK,
    )
    if days := workspace.settings.gc.prefect_days:
        os.environ.update(
            PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED="events,flow_runs",
            PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD=str(days * 86400),
        )
    os.environ.setdefault("PREFECT_WORKER_QUERY_SECONDS", "2")
    log.info("Starting the Prefect server.")
    listen = ("--host", "127.0.0.1", "--port", str(port))
    services.start("server", *listen, "--analytics-off", stdout=subprocess.DEVNULL)

    from flows.deployments import assign_training_pool, has_pool
    from flows.server import upkeep

    services.wait(lambda: answers(address), "The Prefect server")
    upkeep.crash_leftover_runs(workspace)
    upkeep.crash_silent_runs()
    services.callback(lambda: upkeep.crash_leftover_runs(workspace) if answers(address) else None)

    # The worker makes the pool, which deploying needs. Later on it starts last, or it would take
    # overdue runs while the deployments still name the place where the workspace used to be.
    worker = ("worker", "--pool", POOL, "--type", "process", "--install-policy", "never")
    if not has_pool(POOL):
        services.start(*worker)
        services.wait(lambda: has_pool(POOL), "The Prefect worker")
    file = workspace.home / "prefect.yaml"
    if said := services.run("deploy", "--all", "--prefect-file", str(file)):
        raise InputError(f"{file} could not be deployed: {said.strip().splitlines()[-1]}")
    if pool := workspace.settings.training.work_pool:
        assign_training_pool(pool)
    upkeep.cancel_missed_runs()
    services.start(*worker)

    workspace.write_text(address_file(workspace), address)
    return address
