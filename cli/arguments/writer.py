"""The writer's commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cli.arguments.commands import MODEL, Commands


def add(command: Commands) -> None:
    option = command("writing:write", "Write a report for each table of a log", records=True)
    log_options(option)
    option("--strict", action="store_true", help="exit with 1 on any flag or refused row")
    option("--model", metavar="MODEL", help=MODEL)

    log_options(command("writing:linearize", "Print the model's input form", records=True))

    option = command("writing:explain", "Draw the attention behind reports", records=True)
    log_options(option)
    option(
        "--id", nargs="+", metavar="ID", help="report_id or EXERCISE/ID (default: the first two)"
    )
    option("--model", metavar="MODEL", help=MODEL)
    option("--out", type=Path, metavar="FILE", help="default: out/explain.html")


def log_options(option: Callable[..., Any]) -> None:
    option("logs", nargs="+", type=Path, metavar="LOG", help="files or folders")
    option("--source", metavar="NAME", help="read them as this source of sitrep.toml")
