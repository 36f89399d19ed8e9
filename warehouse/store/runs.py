"""A run's record: its start, why each step ran or was skipped, and its end."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from warehouse.store.database import publish
from warehouse.store.faults import describe
from warehouse.store.locks import is_held
from warehouse.store.observations import observe
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    workspace: Workspace
    run_id: str

    @property
    def records(self) -> Records:
        return Records(self.workspace, self.run_id)

    def step(
        self, step: str, outcome: Literal["ran", "skipped", "failed"], reason: str, system: str = ""
    ) -> None:
        log.info("%s %s: %s", f"{step} {system}".strip(), outcome, reason)
        row = {"step": step, "system": system or None, "outcome": outcome, "reason": reason}
        self.records.append("steps", [row])


@contextmanager
def recorded(run: Run, flow: str, scope: str | None = None) -> Iterator[None]:
    """Record a run from start to end, and publish what it leaves, even if it fails.

    `scope` names the systems that it is limited to.
    """
    workspace, alive = run.workspace, f"runs/{run.run_id}"

    def mark(status: str, message: str = "") -> None:
        run.records.append(
            "runs", [{"flow": flow, "status": status, "message": message, "scope": scope or None}]
        )
        observe(workspace)
        publish(workspace)

    with workspace.in_use(), workspace.lock(alive):
        try:
            workspace.clear_abandoned_staging()
            run.records.pack()
            mark("running")
            yield
        except BaseException as error:
            # On a full disk this fails too. The next run then finds this one dead.
            with suppress(Exception):
                mark("failed" if isinstance(error, Exception) else "crashed", describe(error))
            raise
        else:
            mark("completed")
        finally:
            workspace.lock_path(alive).unlink(missing_ok=True)


def is_alive(workspace: Workspace, run_id: str) -> bool:
    return is_held(workspace.lock_path(f"runs/{run_id}"))


def mark_crashed(workspace: Workspace) -> list[str]:
    """Close the runs whose process has died, and name them."""
    with workspace.lock("list of runs"):
        dead = [run_id for run_id in open_runs(workspace) if not is_alive(workspace, run_id)]
        # One that ended between the two looks has its own last word.
        dead = [run_id for run_id in open_runs(workspace) if run_id in dead] if dead else []
        for run_id in dead:
            row = {"status": "crashed", "message": "Its process ended without a word."}
            Records(workspace, run_id).append("runs", [row])
            workspace.lock_path(f"runs/{run_id}").unlink(missing_ok=True)
    return dead


def unannounced_crashes(workspace: Workspace) -> list[str]:
    """The runs that were found dead since the last run began, whoever found them."""
    dead: list[str] = []
    for row in Records(workspace).read("runs"):
        if row["status"] == "running":
            dead = []
        elif row["status"] == "crashed" and not row["flow"]:
            dead.append(row["run_id"])
    return dead


def open_runs(workspace: Workspace) -> list[str]:
    latest = {row["run_id"]: row["status"] for row in Records(workspace).read("runs")}
    return [run_id for run_id, status in latest.items() if status == "running"]
