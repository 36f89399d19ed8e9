"""A server of the user's own, on PostgreSQL, with one worker for the nights and one that trains."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from flows.server.connection import answers
from flows.server.up import LEASES_ON_DISK
from tests.flows.toy_site import WORKER, Patient, Site, eventually, free_port, runs_of, states
from warehouse.store.workspace import Workspace

LONG = 420
ENDS = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")


@pytest.fixture
def postgresql():
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    if not (initdb := shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *debian]))):
        pytest.skip("needs PostgreSQL's initdb")
    user = pwd.getpwnam("nobody").pw_uid if os.getuid() == 0 else None  # it refuses to be root
    with tempfile.TemporaryDirectory() as data:
        os.chown(data, user or -1, -1)
        quiet = {"user": user, "cwd": data, "stdout": subprocess.DEVNULL}
        options = [
            "--username=sitrep",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run([initdb, *options, data], check=True, **quiet)
        place = ["-h", "127.0.0.1", "-p", port := free_port()]
        server = [Path(initdb).resolve().with_name("postgres"), "-D", data, "-F", "-k", "", *place]
        with subprocess.Popen(server, **quiet) as process:
            try:
                is_ready = [
                    Path(initdb).resolve().with_name("pg_isready"),
                    "-q",
                    "-U",
                    "sitrep",
                    *place,
                ]
                eventually(lambda: subprocess.call([*is_ready, "-d", "postgres"]) == 0)
                yield f"postgresql+asyncpg://sitrep@127.0.0.1:{port}/postgres"
            finally:
                process.send_signal(signal.SIGQUIT)


@pytest.fixture
def site(tmp_path, postgresql):
    site = Site.make(tmp_path, 'work_pool = "gpu"\n')
    site.env |= {
        "PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api",
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": postgresql,
        "PREFECT_SERVER_DATABASE_TIMEOUT": "120",
        "PREFECT_SERVER_DATABASE_CONNECTION_TIMEOUT": "120",
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": LEASES_ON_DISK,
        "PREFECT_SERVER_UI_ENABLED": "false",
        # Or the scheduled night would join in, if the test ran at its hour.
        "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "false",
        "PREFECT_WORKER_QUERY_SECONDS": "2",
    }
    yield site
    site.kill()


def start_server(site):
    address = site.env["PREFECT_API_URL"]
    listen = ("--host", "127.0.0.1", "--port", str(httpx.URL(address).port), "--analytics-off")
    server = site.start("prefect", "server", "start", *listen, stdout=subprocess.DEVNULL)
    eventually(lambda: server.poll() is not None or answers(address), LONG)
    assert server.poll() is None
    return server


def test_a_night_outlives_a_restart_of_the_server_and_a_cancelled_one_leaves_no_trainer(site):
    server, workspace = start_server(site), Workspace(site.home)
    api = httpx.Client(
        base_url=site.env["PREFECT_API_URL"], transport=Patient(), trust_env=False, timeout=120
    )
    for pool in ("sitrep", "gpu"):
        site.start(*WORKER, "--pool", pool)
        eventually(lambda pool=pool: api.get(f"/work_pools/{pool}").is_success, LONG)
    site.run("prefect", "--no-prompt", "deploy", "--all")

    def last(deployment):
        return max(runs_of(api, deployment), key=lambda run: run["created"])

    def ending(deployment):
        return eventually(lambda: (state := last(deployment)["state_type"]) in ENDS and state, LONG)

    def during_the_night(look):
        eventually(lambda: look() or last("nightly/nightly")["state_type"] in ENDS, LONG)
        assert look(), last("nightly/nightly")["state"]

    with workspace.lock(f"device 0 of {socket.gethostname()}"):  # the training waits for it
        site.run("prefect", "deployment", "run", "nightly/nightly")
        during_the_night(lambda: any(site.home.glob(".sitrep/training/*/plan.json")))
        for process in (*psutil.Process(server.pid).children(recursive=True), server):
            with suppress(psutil.Error):
                process.kill()
        server.wait()
        start_server(site)
        # The night renews its lease only every few minutes. It would end then, if that were lost.
        lease = last("nightly/nightly")["state"]["state_details"]["deployment_concurrency_lease_id"]
        renewal = f"/v2/concurrency_limits/leases/{lease}/renew"
        api.post(renewal, json={"lease_duration": 300}).raise_for_status()
    assert ending("nightly/nightly") == "COMPLETED"
    for stage in ("train", "evaluate", "brief"):
        run = last(f"{stage}/manual")
        assert (run["work_pool_name"], run["state_type"]) == ("gpu", "COMPLETED")
    assert (site.home / "out/briefing.html").exists()

    settings = site.home / "sitrep.toml"
    settings.write_text(settings.read_text().replace("steps = 40", "steps = 1000000"))
    nightly = last("nightly/nightly")["deployment_id"]
    api.post(f"/deployments/{nightly}/create_flow_run", json={}).raise_for_status()
    during_the_night(lambda: site.processes("tasks.trainer"))
    site.run("prefect", "flow-run", "cancel", last("nightly/nightly")["id"])
    assert (ending("nightly/nightly"), ending("train/manual")) == ("CANCELLED", "CANCELLED")
    eventually(lambda: not site.processes("tasks.trainer"), LONG)
    assert states(runs_of(api, "train/manual")) == ["CANCELLED", "COMPLETED"]
