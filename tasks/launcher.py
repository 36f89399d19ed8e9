"""Starts a training in child processes, so that its memory and its crashes stay its own."""

import json
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from sitrep.interface.errors import SitrepError
from sitrep.training.job import Outcome
from tasks.children import child_of, device_slot, environments, killed_by
from warehouse.models.training_plans import Plan, unfinished
from warehouse.store.workspace import Workspace


def launch(workspace: Workspace, plan: Plan, folder: Path) -> Outcome:
    """Fill `folder` with the plan's model."""
    settings = workspace.settings
    result = folder.parent / "outcome.json"
    job = {
        "home": str(workspace.home),
        "plan": str(unfinished(workspace, plan.name)),
        "folder": str(folder),
        "result": str(result),
    }
    with device_slot(workspace) as (slot, lock), ExitStack() as stack:
        children = [
            stack.enter_context(child_of("tasks.trainer", json.dumps(job), env, lock))
            for env in environments(slot, settings.training.workers, settings.training.processes)
        ]
        while True:
            codes = [child.poll() for child in children]
            if any(codes) or None not in codes:
                break
            time.sleep(0.1)
        with suppress(subprocess.TimeoutExpired):
            children[0].wait(5)  # if another failed first, this one has yet to say why
    return _outcome(result, next(filter(None, codes), 0))


def _outcome(result: Path, code: int) -> Outcome:
    said = json.loads(result.read_bytes() or "{}") if result.exists() else {}
    if "mistake" in said:
        raise SitrepError(said["mistake"])
    if code or "outcome" not in said:
        cause = said.get("fault") or killed_by(code) or code
        raise RuntimeError(f"The training process failed: {cause}")
    return Outcome(**said["outcome"])
