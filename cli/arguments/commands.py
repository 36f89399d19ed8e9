"""How a command and its options are declared."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

HOME = "the workspace (default: SITREP_HOME, else the nearest folder with a sitrep.toml)"
MODEL = "a model's id or exported folder (default: champion)"


class Commands:
    def __init__(self, parser: ArgumentParser) -> None:
        self._commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def __call__(self, handler: str, summary: str, records: bool = False) -> Callable[..., Any]:
        """Add the command that `module:function` carries out; returns its `add_argument`."""
        name = handler.partition(":")[2]
        parser = self._commands.add_parser(name, help=summary, description=f"{summary}.")
        parser.set_defaults(handler=handler)
        parser.add_argument("--home", metavar="DIR", default=SUPPRESS, help=HOME)
        if records:
            parser.add_argument("--format", choices=("table", "csv", "jsonl"), default="table")
        return parser.add_argument


def above_zero(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not 0 < (value := kind(text)) < float("inf"):
            raise ArgumentTypeError("must be above 0")
        return value

    return number
