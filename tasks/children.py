"""Child processes that hold one of this machine's devices, and never outlive their parent."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from threading import Thread
from typing import IO

from sitrep.interface.process import collect_rarely
from warehouse.store.locks import try_lock
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_ROOT = Path(__file__).parent.parent


@contextmanager
def child_of(
    module: str, argument: str, env: dict[str, str], lock: IO[bytes]
) -> Iterator["subprocess.Popen[bytes]"]:
    """It ends when its input closes, once it has called `end_with_parent`."""
    # -P keeps the user's folder off the path, where a tasks.py of theirs would shadow ours.
    command = [sys.executable, "-P", "-m", module, argument]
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


def end_with_parent() -> None:
    """The first thing that a child does."""

    def watch() -> None:
        os.read(0, 1)
        os._exit(1)

    collect_rarely()
    Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.basicConfig(format="%(message)s")
    for name in ("__main__", "warehouse", "sitrep"):
        logging.getLogger(name).setLevel(logging.INFO)


def killed_by(code: int) -> str | None:
    return f"signal {-code} ended it, as it does when memory runs out" if code < 0 else None


@contextmanager
def device_slot(workspace: Workspace) -> Iterator[tuple[int, IO[bytes]]]:
    """Wait for one of this machine's `training.workers` slots."""
    while True:
        for slot in range(workspace.settings.training.workers):
            if lock := try_lock(workspace.lock_path(f"device {slot} of {socket.gethostname()}")):
                with lock:
                    yield slot, lock
                return
        time.sleep(0.5)


def environments(
    slot: int, workers: int, processes: int, joined: bool = True
) -> Iterator[dict[str, str]]:
    """One for each process. Accelerate joins processes that find these variables set."""
    env = dict(os.environ)
    if _ROOT.name not in ("site-packages", "dist-packages"):
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(_ROOT), env.get("PYTHONPATH"))))
    # By default OpenMP spins for so long that one busy neighbour slows training several times.
    env.setdefault("GOMP_SPINCOUNT", "10000")
    # glibc would hand each freed tensor back to the system, and fault it in again.
    for limit in ("MMAP", "TRIM"):
        env.setdefault(f"MALLOC_{limit}_THRESHOLD_", str(256 << 20))
    if workers * processes > 1:
        env["OMP_NUM_THREADS"] = str(max(1, (os.cpu_count() or 1) // (workers * processes)))
    if workers > 1:
        named = env.get("CUDA_VISIBLE_DEVICES")
        devices = named.split(",") if named else list(map(str, range(workers * processes)))
        mine = devices[slot * processes : (slot + 1) * processes] or devices[:processes]
        env["CUDA_VISIBLE_DEVICES"] = ",".join(mine)
    if processes == 1 or not joined:
        yield env
        return
    for library in ("GLOO", "NCCL"):
        env.setdefault(f"{library}_SOCKET_IFNAME", socket.if_nameindex()[0][1])  # loopback
    env |= dict.fromkeys(("WORLD_SIZE", "LOCAL_WORLD_SIZE"), str(processes))
    for rank in range(processes):
        yield env | dict.fromkeys(("RANK", "LOCAL_RANK"), str(rank))
