"""A toy workspace, driven only through commands, as a user would drive it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from tests.sharing import once, prefect_address

WORKER = ("prefect", "worker", "start", "--type", "process", "--install-policy", "never")
SETTINGS = """\
preset = "tiny"
[ingest]
settle_seconds = 0
[metrics]
tokenizer = "whitespace"
[writer]
{writer}
[writer.schedule]
steps = 40
[writer.shape]
width = 32
layers = 1
[training]
systems = ["writer"]
"""


@dataclass
class Site:
    """Its folder holds modules with the names of ours, which fail when they are imported."""

    home: Path
    env: dict[str, str]

    @classmethod
    def make(cls, folder, training="", writer="templates = false"):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("PREFECT_", "SITREP_"))}
        env |= {"PREFECT_HOME": str(folder / "prefect"), "OMP_NUM_THREADS": "1"}
        env |= {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}
        env |= {"PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false", "TOY_SITE": str(folder)}
        env["RAY_worker_niceness"] = "0"  # or the other tests starve Ray's trainings
        site = cls(folder / "작업 공간", env)
        shutil.copytree(once("toy site", lambda home: cls(home, env)._fill()), site.home)
        (site.home / "sitrep.toml").write_text(SETTINGS.format(writer=writer) + training)
        return site

    def _fill(self):
        for name in ("tasks", "schemas", "warehouse"):
            self.shadow(name)
        self.run("sitrep", "init", "--preset", "tiny")
        self.run("sitrep", "simulate", "--out", "inbox", "--reports", "150", "--kinds", "logs")

    def on_shared_server(self):
        self.env["PREFECT_API_URL"] = prefect_address()
        return self

    def shadow(self, name):
        (self.home / f"{name}.py").write_text(f"raise SystemExit('the wrong {name}.py')\n")

    def start(self, program, *arguments, **options):
        command = [Path(sys.executable).with_name(program), *arguments]
        return subprocess.Popen(command, cwd=self.home, env=self.env, text=True, **options)

    def run(self, *command, succeeds=True):
        """What the command printed; its standard error if it is meant to fail."""
        with self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                out, errors = process.communicate(timeout=600)
            finally:
                process.kill()
        assert (process.returncode == 0) == succeeds, out + errors
        return out if succeeds else errors

    def sql(self, query):
        return list(
            map(json.loads, self.run("sitrep", "sql", query, "--format=jsonl").splitlines())
        )

    def processes(self, word=""):
        """All that this site's commands started, however far down, with `word` in their command."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = process.environ().get("TOY_SITE") == self.env["TOY_SITE"]
                if is_ours and word in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def kill(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()


def eventually(look, seconds=150):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.3)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


class Patient(httpx.HTTPTransport):
    """Prefect answers 503 while SQLite is locked, and expects the client to ask again."""

    def handle_request(self, request):
        def answer():
            response = super(Patient, self).handle_request(request)
            response.read()
            return response.status_code != 503 and response

        return eventually(answer, 60)


def listed(api, what, **filters):
    return api.post(f"/{what}/filter", json=filters).raise_for_status().json()


def runs_of(api, deployment):
    deployment_id = api.get(f"/deployments/name/{deployment}").json()["id"]
    return listed(api, "flow_runs", deployments={"id": {"any_": [deployment_id]}})


def states(runs):
    return sorted(run["state_type"] for run in runs)
