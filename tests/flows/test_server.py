"""`sitrep up`, with a real server and real workers."""

import signal
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from tests.flows.toy_site import (
    WORKER,
    Patient,
    Site,
    eventually,
    free_port,
    listed,
    runs_of,
    states,
)
from warehouse.store.workspace import Workspace

STAGES = ("ingest", "split", "train", "evaluate", "write")
TEN_DAYS_PASS = """
UPDATE flow_run SET
    expected_start_time = datetime(expected_start_time, '-10 days') || '.000000',
    next_scheduled_start_time = datetime(expected_start_time, '-10 days') || '.000000',
    idempotency_key = NULL
WHERE state_type = 'SCHEDULED';
UPDATE flow_run_state SET state_details = json_set(
    state_details,
    '$.scheduled_time',
    datetime(json_extract(state_details, '$.scheduled_time'), '-10 days') || 'Z'
)
WHERE type = 'SCHEDULED';
"""


@pytest.fixture
def site(tmp_path):
    site = Site.make(tmp_path)
    yield site
    site.kill()


@contextmanager
def up(site):
    port = free_port()
    address = f"http://127.0.0.1:{port}/api"
    site.env.pop("PREFECT_API_URL", None)
    with (
        site.start("sitrep", "up", "--port", port, stdout=subprocess.PIPE) as process,
        httpx.Client(base_url=address, transport=Patient(), trust_env=False, timeout=60) as api,
    ):
        try:
            assert any(f"export PREFECT_API_URL={address}" in line for line in process.stdout)
            site.env["PREFECT_API_URL"] = address
            yield process, api
        finally:
            process.terminate()


def test_deployments_run_on_demand_and_on_schedule_until_a_clean_stop(site):
    with (site.home / "sitrep.toml").open("a") as settings:
        settings.write('work_pool = "gpu"\n')
    (site.home / "prefect.yaml").unlink()
    with up(site) as (process, api):
        for name in ("nightly/nightly", *(f"{stage}/manual" for stage in STAGES)):
            assert "home" in api.get(f"/deployments/name/{name}").text
        assert "already up" in site.run("sitrep", "up", succeeds=False)

        # As a user with a server of their own deploys, with no SITREP_HOME, from the file that
        # the first release installed.
        installed = Path(__file__).parents[1] / "stored" / "prefect-1.yaml"
        site.run("prefect", "--no-prompt", "deploy", "--all", "--prefect-file", str(installed))
        site.shadow("flows")
        site.env["PREFECT_WORKER_QUERY_SECONDS"] = "1"
        with site.start(*WORKER, "--pool", "gpu") as second_worker:
            try:
                watch = ("--watch", "--watch-interval", "1")
                site.run(
                    "prefect", "deployment", "run", "nightly/nightly", "-p", "minutes=1", *watch
                )
            finally:
                second_worker.kill()
        assert site.sql("FROM metric_history WHERE role = 'challenger' AND metric = 'bleu'")
        (training,) = runs_of(api, "train/manual")
        assert (training["work_pool_name"], training["state_type"]) == ("gpu", "COMPLETED")
        artifacts = {artifact["key"] for artifact in listed(api, "artifacts")}
        assert artifacts >= {"validation", "writer-metrics", "writer-gate"}
        logs = " ".join(line["message"] for line in listed(api, "logs"))
        assert "ingest ran" in logs and "dev loss" in logs

        split = api.get("/deployments/name/split/manual").json()["id"]
        schedule = [{"schedule": {"interval": 10}, "active": True}]
        api.patch(f"/deployments/{split}", json={"schedules": schedule}).raise_for_status()
        eventually(lambda: "COMPLETED" in states(runs_of(api, "split/manual")))

        process.send_signal(signal.SIGINT)
        assert process.wait(90) == 0
    assert not site.processes()
    assert not (site.home / ".sitrep/prefect/address").exists()


def test_after_a_power_cut_and_a_move_one_run_catches_up_on_the_missed_nights(site, tmp_path):
    for log in site.home.glob("inbox/*/*"):
        log.unlink()
    with up(site) as (_, api), Workspace(site.home).alone():  # the lock keeps the run waiting
        nightly = api.get("/deployments/name/nightly/nightly").json()["id"]
        api.post(f"/deployments/{nightly}/create_flow_run", json={}).raise_for_status()
        night_and_three_ahead = ["RUNNING", *["SCHEDULED"] * 3]
        eventually(lambda: states(runs_of(api, "nightly/nightly")) == night_and_three_ahead)
        for stop in (psutil.Process.suspend, psutil.Process.kill):
            for process in site.processes():
                stop(process)

    site.home = site.home.rename(tmp_path / "moved")
    with closing(sqlite3.connect(site.home / ".sitrep/prefect/prefect.db")) as database:
        database.executescript(TEN_DAYS_PASS)

    with up(site) as (process, api):
        eventually(lambda: {"COMPLETED", "FAILED"} & set(states(runs_of(api, "nightly/nightly"))))
        past = [state for state in states(runs_of(api, "nightly/nightly")) if state != "SCHEDULED"]
        assert past == ["CANCELLED", "CANCELLED", "COMPLETED", "CRASHED"]
        assert site.sql("SELECT status FROM runs") == [{"status": "completed"}]

        # A child's death ends it all, so that a service manager starts it again.
        (worker,) = set(site.processes("worker start")) - set(site.processes("server.tether"))
        worker.kill()
        assert process.wait(90) == 1
    assert not site.processes()


def test_a_taken_port_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is taken" in site.run("sitrep", "up", "--port", port, succeeds=False)


@pytest.mark.parametrize("command", ["up", "run"])
def test_a_killed_command_leaves_no_server_behind(site, command):
    options = ["--port", free_port()] * (command == "up")
    with site.start("sitrep", command, *options) as process:
        eventually(
            lambda: site.processes("server start" if command == "up" else "server.temporary")
        )
        process.kill()
    eventually(lambda: not site.processes(), 60)
