"""Runs the installed `sitrep` command, as a user would, and measures it."""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path

SITREP = str(Path(sys.executable).with_name("sitrep"))


def options(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the public data")
    return parser


@dataclass(frozen=True)
class Cost:
    """`megabytes` is the peak resident memory of the largest process."""

    seconds: float
    megabytes: float


def measure(*command: object) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.monotonic() - started, usage.ru_maxrss / 1024)


def sitrep(home: Path, *arguments: object) -> Cost:
    return measure(SITREP, "--home", home, *arguments)


def new_workspace(home: Path, settings: str) -> None:
    sitrep(home, "init")
    (home / "sitrep.toml").write_text(settings, encoding="utf-8")


def pulled_workspace(home: Path, settings: str = "") -> None:
    new_workspace(home, f'preset = "cpu"\n{settings}')
    sitrep(home, "pull")


def records(home: Path | None, *arguments: object) -> list[dict]:
    command = [
        SITREP,
        *(["--home", str(home)] if home else []),
        *map(str, arguments),
        "--format",
        "jsonl",
    ]
    return list(map(json.loads, subprocess.check_output(command).splitlines()))


def query(home: Path, sql: str) -> list[dict]:
    return records(home, "sql", sql)
