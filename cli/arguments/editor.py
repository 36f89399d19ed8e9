"""The editor's commands."""

from pathlib import Path

from cli.arguments.commands import MODEL, Commands

TASKS = ("correction", "fusion", "splitting", "shortening")  # importing them would slow --help


def add(command: Commands) -> None:
    option = command("editing:edit", "Edit texts, and show the changes", records=True)
    option("file", type=Path, metavar="FILE", help="a text a line")
    option("--task", choices=TASKS, default=TASKS[0], help=f"default: {TASKS[0]}")
    option(
        "--min-confidence",
        type=float,
        metavar="P",
        help="apply no edit that is less likely, from 0 to 1 (default: the model's setting)",
    )
    option(
        "--pronoun",
        action="append",
        metavar="NAME=PRONOUN",
        help="replace NAME where a text repeats it; may be given several times",
    )
    option("--model", metavar="MODEL", help=MODEL)
