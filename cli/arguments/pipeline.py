"""The commands that set a workspace up and run its flows."""

from pathlib import Path

from cli.arguments.commands import Commands, above_zero

_OTHER_KINDS = "reports, documents, queries, claims, edits, treebank or summaries"


def add(command: Commands) -> None:
    _starting(command)
    _working(command)


def _starting(command: Commands) -> None:
    option = command("setup:init", "Make a workspace")
    option("folder", nargs="?", type=Path, help="where (default: --home, else here)")
    presets = ("tiny", "cpu", "gpu", "paper")
    option("--preset", choices=presets, help="default: gpu where there is one, else cpu")

    option = command("demo:demo", "Run it all on simulated logs, in --home or else ./demo")
    option("--reports", type=above_zero(int), default=2000, metavar="N", help="tables to simulate")
    option("--minutes", type=above_zero(float), metavar="M", help="time budget of each training")

    option = command("setup:simulate", "Write synthetic inputs, laid out like inbox/")
    option("--out", type=Path, required=True, metavar="DIR")
    option("--reports", type=above_zero(int), default=2000, metavar="N", help="tables in all")
    option("--seed", type=int, default=0, metavar="S")
    option("--exercises", type=above_zero(int), metavar="N", help="default: one for 40 tables")
    kinds = ("logs", "documents", "edits", "treebank")
    option("--kinds", nargs="+", choices=kinds, default=kinds, help="default: all")

    command("doctor:doctor", "Check the device, disk, models and server", records=True)
    command("setup:settings", "List every setting with its present value", records=True)


def _working(command: Commands) -> None:
    option = command("pipeline:ingest", "Load files into the lake", records=True)
    option("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    option("--kind", default="logs", metavar="K", help=f"logs (the default), {_OTHER_KINDS}")
    option("--source", metavar="NAME", help="read them as this source of sitrep.toml")
    option("--dry-run", action="store_true", help="show how each is understood; store nothing")

    option = command("pipeline:run", "Run the nightly flow now, from the inbox on")
    option("--only", metavar="SYSTEM", help="train and evaluate only these, joined by commas")
    option("--minutes", type=above_zero(float), metavar="M", help="time budget of each training")
    option("--force", action="store_true", help="train afresh even if nothing changed")

    option = command("briefing:brief", "Write the briefing, out/briefing.html")
    option("logs", nargs="*", type=Path, metavar="LOG", help="ingest and brief these alone")
    option("--source", metavar="NAME", help="read them as this source of sitrep.toml")

    option = command("claims:claims", "Generate claims from documents, and list them", records=True)
    option(
        "paths", nargs="*", type=Path, metavar="PATH", help="documents (default: those ingested)"
    )

    option = command("server:up", "Start a Prefect server, a worker and the deployments")
    option("--port", type=above_zero(int), default=4200, help="on 127.0.0.1 (default: 4200)")

    option = command(
        "experiment:experiment", "Repeat a paper's comparison of methods", records=True
    )
    option("system", nargs="?", default="writer", metavar="SYSTEM", help="default: writer")
    option("--methods", nargs="+", metavar="M", help="default: all of the system's")
    option("--types", nargs="+", metavar="T", help="report types to score (default: all)")
    option("--seeds", type=above_zero(int), default=3, metavar="N", help="default: 3")
    option("--minutes", type=above_zero(float), metavar="M", help="time budget of each training")
