"""Starts a training in child processes, so that its memory and its crashes stay its own."""

import json
import logging
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from pathlib import Path
from threading import Thread
from typing import IO

from sitrep.interface.errors import SitrepError
from sitrep.training.job import Outcome
from warehouse.models.training_plans import Plan, unfinished
from warehouse.store.locks import try_lock
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_ROOT = Path(__file__).parent.parent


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
    # -P keeps the user's folder off the path, where a tasks.py of theirs would shadow ours.
    command = [sys.executable, "-P", "-m", "tasks.trainer", json.dumps(job)]
    with _device(workspace) as (slot, lock), ExitStack() as stack:
        children = [
            stack.enter_context(_child(command, env, lock))
            for env in _environments(slot, settings.training.workers, settings.training.processes)
        ]
        while True:
            codes = [child.poll() for child in children]
            if any(codes) or None not in codes:
                break
            time.sleep(0.1)
        with suppress(subprocess.TimeoutExpired):
            children[0].wait(5)  # if another failed first, this one has yet to say why
    return _outcome(result, next(filter(None, codes), 0))


@contextmanager
def _child(
    command: list[str], env: dict[str, str], lock: IO[bytes]
) -> Iterator["subprocess.Popen[bytes]"]:
    """It ends when its input closes, so it never outlives this process."""
    # A terminal gets the progress bar. Elsewhere our log gets each line, and so does Prefect.
    output = 2 if os.isatty(2) else subprocess.PIPE
    with subprocess.Popen(
        command,
        env=env,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.STDOUT,
        pass_fds=[lock.fileno()],
    ) as child:
        relay = Thread(target=copy_context().run, args=(_log_lines, child.stdout or ()))
        relay.start()
        try:
            yield child
        finally:
            child.kill()
            relay.join()


def _log_lines(lines: Iterable[bytes]) -> None:
    for line in lines:
        log.info("%s", line.decode(errors="replace").rstrip())


def _outcome(result: Path, code: int) -> Outcome:
    said = json.loads(result.read_bytes() or "{}") if result.exists() else {}
    if "mistake" in said:
        raise SitrepError(said["mistake"])
    if code or "outcome" not in said:
        killed = f"signal {-code} ended it, as it does when memory runs out" if code < 0 else None
        raise RuntimeError(f"The training process failed: {said.get('fault') or killed or code}")
    return Outcome(**said["outcome"])


@contextmanager
def _device(workspace: Workspace) -> Iterator[tuple[int, IO[bytes]]]:
    """Wait for one of this machine's `training.workers` slots."""
    while True:
        for slot in range(workspace.settings.training.workers):
            if lock := try_lock(workspace.lock_path(f"device {slot} of {socket.gethostname()}")):
                with lock:
                    yield slot, lock
                return
        time.sleep(0.5)


def _environments(slot: int, workers: int, processes: int) -> Iterator[dict[str, str]]:
    """One for each process. Accelerate joins processes that find these variables set."""
    env = dict(os.environ)
    if _ROOT.name not in ("site-packages", "dist-packages"):
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(_ROOT), env.get("PYTHONPATH"))))
    # By default OpenMP spins for so long that one busy neighbour slows training several times.
    env.setdefault("GOMP_SPINCOUNT", "10000")
    if workers * processes > 1:
        env["OMP_NUM_THREADS"] = str(max(1, (os.cpu_count() or 1) // (workers * processes)))
    if workers > 1:
        named = env.get("CUDA_VISIBLE_DEVICES")
        devices = named.split(",") if named else list(map(str, range(workers * processes)))
        mine = devices[slot * processes : (slot + 1) * processes] or devices[:processes]
        env["CUDA_VISIBLE_DEVICES"] = ",".join(mine)
    if processes == 1:
        yield env
        return
    for library in ("GLOO", "NCCL"):
        env.setdefault(f"{library}_SOCKET_IFNAME", socket.if_nameindex()[0][1])  # loopback
    env |= dict.fromkeys(("WORLD_SIZE", "LOCAL_WORLD_SIZE"), str(processes))
    for rank in range(processes):
        yield env | dict.fromkeys(("RANK", "LOCAL_RANK"), str(rank))
