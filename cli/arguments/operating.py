"""The commands that ask about a workspace and look after it."""

from pathlib import Path

from cli.arguments.commands import Commands, above_zero


def add(command: Commands) -> None:
    _asking(command)
    _operating(command)


def _asking(command: Commands) -> None:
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
    option("--limit", type=above_zero(int), default=10_000, metavar="N", help="most tables")


def _operating(command: Commands) -> None:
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

    option = command("review:review", "List or decide corrections that are held", records=True)
    option("--accept", nargs="+", default=[], metavar="ID", help="learn from these; or `all`")
    option("--refuse", nargs="+", default=[], metavar="ID", help="never learn from these; or `all`")

    option = command("operating:retract", "Erase a file that was ingested by mistake")
    option("file", metavar="FILE")
    option("--dry-run", action="store_true", help="show what would be erased")

    option = command("operating:gc", "Remove old models and other artifacts", records=True)
    option("--keep", type=int, default=3, metavar="N", help="earlier releases to keep (default: 3)")
    option("--dry-run", action="store_true", help="show what would be removed")
