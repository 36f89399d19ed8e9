"""Trains and serves each system on the GPU, and compares its answers and speed with the CPU's.

python -m benchmarks.gpu_check [CASE ...] [--small]

It needs only the library's dependencies, and downloads nothing. The weights are random and the
examples synthetic, so it says nothing of quality. `--small` runs on a CPU, to check this script.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from benchmarks import gpu_peers
from benchmarks.gpu_cases import CASES, Case, Cases
from sitrep.training.device import best_device
from sitrep.training.job import Job, Progress

_SECONDS = 580  # for all cases
_SERVED, _COMPARED = 64, 4  # inputs


def run_case(name: str, small: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as temporary:
        folder, steps = Path(temporary), list[Progress]()
        case = CASES[name](Cases(folder, small))
        case.fit(folder, Job(minutes=0.5, on_progress=steps.append))
        if not small and not gpu_peers.peak_gigabytes(reset=False):
            raise SystemExit("It trained without the GPU.")
        rate = (len(steps) - 1) / (steps[-1].seconds - steps[0].seconds)
        yield f"training: {rate:.1f} steps a second, {gpu_peers.peak_gigabytes():.1f} GB"
        yield from _serving(case, folder)
        if name == "writer":
            yield from gpu_peers.writer_training(case, 2 if small else 20)
            yield from gpu_peers.writer_generation(case, folder / "model")
        if name == "parser":
            yield from gpu_peers.kernels()


def _serving(case: Case, folder: Path) -> Iterator[str]:
    inputs = [one.input for one in case.examples[:_SERVED]]
    few = _timed(case, folder, inputs[:_COMPARED])[0]
    seconds = _timed(case, folder, inputs)[1]
    yield f"serving: {len(inputs) / seconds:.1f} a second, {gpu_peers.peak_gigabytes():.1f} GB"
    (folder / "asked").write_bytes(pickle.dumps((case, inputs[:_COMPARED])))
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    subprocess.run(_again("--answer", str(folder)), env=hidden, check=True)
    theirs, seconds = pickle.loads((folder / "answered").read_bytes())
    same = sum(map(gpu_peers.agree, few, theirs))
    yield f"the CPU: {len(theirs) / seconds:.1f} a second; {same} of {len(few)} answers agree"


def _timed(case: Case, folder: Path, inputs: list[Any]) -> tuple[list[str], float]:
    model = case.load(folder)
    model.predict([case.examples[-1].input])
    started = time.perf_counter()
    return model.predict(inputs), time.perf_counter() - started


def _again(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "benchmarks.gpu_check", *arguments]


def run_all(names: list[str], small: bool) -> list[str]:
    """Each case has a process of its own, and its share of the time that is left."""
    deadline, failed = time.monotonic() + _SECONDS, []
    for at, name in enumerate(names):
        left = deadline - time.monotonic()
        try:
            command = _again(name, *["--small"] * small)
            subprocess.run(command, timeout=min(left, 3 * left / (len(names) - at)), check=True)
        except subprocess.SubprocessError as error:
            print(f"{name}: {error}", flush=True)
            failed.append(name)
    return failed


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--answer", type=Path, help=SUPPRESS)
    given = parser.parse_args()
    if folder := given.answer:
        case, inputs = pickle.loads((folder / "asked").read_bytes())
        (folder / "answered").write_bytes(pickle.dumps(_timed(case, folder, inputs)))
    elif unknown := set(given.cases) - set(CASES):
        parser.error(f"there is no case {unknown.pop()}")
    elif best_device().type != "cuda" and not given.small:
        raise SystemExit("There is no CUDA GPU. Add --small to try the script on a CPU.")
    elif len(given.cases) == 1:
        for line in run_case(given.cases[0], given.small):
            print(f"{given.cases[0]}, {line}", flush=True)
    else:
        print(
            "The CPU" if not torch.cuda.is_available() else torch.cuda.get_device_name(), flush=True
        )
        if failed := run_all(given.cases or list(CASES), given.small):
            raise SystemExit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
