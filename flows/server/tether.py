"""Runs a command so that neither it nor anything it starts outlives the caller.

Prefect gives each flow run a session of its own, so a signal to a process group would miss it.
"""

import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_GRACE_SECONDS = 20


@contextmanager
def tethered(
    command: Sequence[str], folder: Path, stdout: int = 2
) -> Iterator["subprocess.Popen[bytes]"]:
    """The process ends with the command's status. Leaving the block stops it, and waits."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *command],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=stdout,
        start_new_session=True,  # Ctrl-C goes to the caller alone, which keeps the order
    ) as tether:
        yield tether


def _main(command: Sequence[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    # A shell's background job ignores SIGINT, and a worker that inherits this never stops.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    child = psutil.Popen(command, stdin=subprocess.DEVNULL)
    family: set[psutil.Process] = set()
    try:
        # The input closes when the caller ends, however it ends.
        while child.poll() is None and not select.select([0], [], [], 0.5)[0]:
            family = _with_descendants({child, *family})
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        code = child.poll() or 0
        _stop(_with_descendants({child, *family}))
    return code if code >= 0 else 128 - code


def _with_descendants(processes: set[psutil.Process]) -> set[psutil.Process]:
    """Those that still run. Orphans can be found only by having been seen before."""
    found: set[psutil.Process] = set()
    for process in sorted(processes, key=lambda process: process.pid):
        with suppress(psutil.Error):
            if process not in found and process.status() != psutil.STATUS_ZOMBIE:
                found |= {process, *process.children(recursive=True)}
    return found


def _stop(processes: set[psutil.Process]) -> None:
    for number, seconds in ((signal.SIGTERM, _GRACE_SECONDS), (signal.SIGKILL, 5)):
        for process in processes:
            with suppress(psutil.Error):
                process.send_signal(number)
        deadline = time.monotonic() + seconds
        while (processes := _with_descendants(processes)) and time.monotonic() < deadline:
            time.sleep(0.1)


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
