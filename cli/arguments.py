"""The commands and their options."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

_HOME = "the workspace (default: SITREP_HOME, else the nearest folder with a sitrep.toml)"


class _Commands:
    def __init__(self, parser: ArgumentParser) -> None:
        self._commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def __call__(self, handler: str, summary: str, records: bool = False) -> Callable[..., Any]:
        """Add the command that `module:function` carries out; returns its `add_argument`."""
        name = handler.partition(":")[2]
        parser = self._commands.add_parser(name, help=summary, description=f"{summary}.")
        parser.set_defaults(handler=handler)
        parser.add_argument("--home", metavar="DIR", default=SUPPRESS, help=_HOME)
        if records:
            parser.add_argument("--format", choices=("table", "csv", "jsonl"), default="table")
        return parser.add_argument


def _above_zero(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not 0 < (value := kind(text)) < float("inf"):
            raise ArgumentTypeError("must be above 0")
        return value

    return number


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="sitrep", description="Turns exercise logs into Korean situation reports."
    )
    parser.add_argument("--version", action="version", version=version("sitrep-pipeline"))
    parser.add_argument("--home", metavar="DIR", help=_HOME)
    command = _Commands(parser)
    _starting(command)
    _working(command)
    _researching(command)
    _scoring(command)
    _asking(command)
    _operating(command)
    return parser


def _starting(command: _Commands) -> None:
    option = command("setup:init", "Make a workspace")
    option("folder", nargs="?", type=Path, help="where (default: --home, else here)")
    presets = ("tiny", "cpu", "gpu", "paper")
    option("--preset", choices=presets, help="default: gpu where there is one, else cpu")

    option = command("demo:demo", "Run it all on simulated logs, in --home or else ./demo")
    option("--reports", type=_above_zero(int), default=2000, metavar="N", help="tables to simulate")
    option("--minutes", type=_above_zero(float), metavar="M", help="time budget of each training")

    option = command("setup:simulate", "Write synthetic inputs, laid out like inbox/")
    option("--out", type=Path, required=True, metavar="DIR")
    option("--reports", type=_above_zero(int), default=2000, metavar="N", help="tables in all")
    option("--seed", type=int, default=0, metavar="S")
    option("--exercises", type=_above_zero(int), metavar="N", help="default: one for 40 tables")

    command("doctor:doctor", "Check the device, disk, models and server", records=True)
    command("setup:settings", "List every setting with its present value", records=True)


def _working(command: _Commands) -> None:
    option = command("pipeline:ingest", "Load files into the lake", records=True)
    option("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    option("--kind", default="logs", metavar="K", help="logs (the default) or reports")
    option("--source", metavar="NAME", help="read them as this source of sitrep.toml")
    option("--dry-run", action="store_true", help="show how each is understood; store nothing")

    option = command("pipeline:run", "Run the nightly flow now, from the inbox on")
    option("--only", metavar="SYSTEM", help="train and evaluate only this system")
    option("--minutes", type=_above_zero(float), metavar="M", help="time budget of each training")
    option("--force", action="store_true", help="train afresh even if nothing changed")

    option = command("server:up", "Start a Prefect server, a worker and the deployments")
    option("--port", type=_above_zero(int), default=4200, help="on 127.0.0.1 (default: 4200)")

    option = command("writing:write", "Write a report for each table of a log", records=True)
    _log_options(option)
    option("--strict", action="store_true", help="exit with 1 on any flag or refused row")
    option("--model", metavar="MODEL", help="a model's id or exported folder (default: champion)")

    _log_options(command("writing:linearize", "Print the model's input form", records=True))


def _researching(command: _Commands) -> None:
    option = command(
        "experiment:experiment", "Repeat a paper's comparison of methods", records=True
    )
    option("system", nargs="?", default="writer", metavar="SYSTEM", help="default: writer")
    option("--methods", nargs="+", metavar="M", help="default: all of the system's")
    option("--types", nargs="+", metavar="T", help="report types to score (default: all)")
    option("--seeds", type=_above_zero(int), default=3, metavar="N", help="default: 3")
    option("--minutes", type=_above_zero(float), metavar="M", help="time budget of each training")

    option = command("writing:explain", "Draw the attention behind reports", records=True)
    _log_options(option)
    option(
        "--id", nargs="+", metavar="ID", help="report_id or EXERCISE/ID (default: the first two)"
    )
    option("--model", metavar="MODEL", help="a model's id or exported folder (default: champion)")
    option("--out", type=Path, metavar="FILE", help="default: out/explain.html")


def _scoring(command: _Commands) -> None:
    option = command("scoring:score", "Score texts against references, a text a line", records=True)
    option("texts", type=Path, metavar="HYP")
    option("references", nargs="+", type=Path, metavar="REF", help="an empty line is no reference")
    metrics = "bleu, chrf, exact, sari, rouge-1, rouge-4, rouge-l, rouge-su4...; may be repeated"
    option("--metric", action="append", required=True, metavar="M", help=metrics)
    option("--source", type=Path, metavar="FILE", help="the texts before editing, for sari")
    option(
        "--tokenizer", choices=("morpheme", "whitespace", "character", "13a"), default="morpheme"
    )
    option("--lowercase", action="store_true", help="ignore case, as sari always does")
    option(
        "--pooling", choices=("average", "best"), default="average", help="of ROUGE's references"
    )


def _log_options(option: Callable[..., Any]) -> None:
    option("logs", nargs="+", type=Path, metavar="LOG", help="files or folders")
    option("--source", metavar="NAME", help="read them as this source of sitrep.toml")


def _asking(command: _Commands) -> None:
    command("status:status", "Show champions, the last run's steps, and drift", records=True)
    command("queries:sql", "Query the warehouse", records=True)("query", help="SQL, or - for stdin")
    command("queries:history", "Write out/history.html")

    option = command("queries:quarantine", "List quarantined rows, or export them", records=True)
    option("--out", type=Path, metavar="DIR", help="write sheets to mend and ingest again")
    option("--csv", action="store_true", help="write CSV sheets in place of XLSX")

    option = command(
        "queries:awaiting", "Export the tables with no report, for analysts to write up"
    )
    option("--out", type=Path, required=True, metavar="FILE", help="an .xlsx or .csv file")
    option("--limit", type=_above_zero(int), default=10_000, metavar="N", help="most tables")


def _operating(command: _Commands) -> None:
    option = command("operating:export", "Copy the champion to a self-contained folder")
    option("system", metavar="SYSTEM")
    option("folder", type=Path, metavar="DIR")

    option = command("operating:rollback", "Go back to the release before, and pin it")
    option("system", metavar="SYSTEM")
    option("--to", metavar="MODEL", help="go back to this model")
    option("--no-pin", action="store_true", help="let the gate replace it")
    option("--reason", default="Rolled back by hand.", metavar="R")

    for name, summary in (("pin", "Hold the champion in place"), ("unpin", "Free the champion")):
        option = command(f"operating:{name}", summary)
        option("system", metavar="SYSTEM")
        option("--reason", default="By hand.", metavar="R")

    option = command("operating:promote", "Release a model, whatever the gate said")
    option("model", metavar="MODEL")
    option("--reason", required=True, metavar="R")

    option = command("operating:retract", "Erase a file that was ingested by mistake")
    option("file", metavar="FILE")
    option("--dry-run", action="store_true", help="show what would be erased")

    option = command("operating:gc", "Remove old models and other artifacts", records=True)
    option("--keep", type=int, default=3, metavar="N", help="earlier releases to keep (default: 3)")
    option("--dry-run", action="store_true", help="show what would be removed")
