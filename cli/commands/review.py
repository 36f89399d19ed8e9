"""`sitrep review`."""

import logging
import os
from typing import Annotated, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cli.options import Format, Home, Several
from cli.output import print_records, printable
from sitrep.data.corrections import WAITING
from warehouse.datasets.admission import take_waiting_corrections, waiting_corrections
from warehouse.datasets.corrections import decide
from warehouse.store.catalogue import Catalogue
from warehouse.store.database import publish
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_COLUMNS = (
    *("correction_id", "exercise_id", "report_id", "draft", "correction", "reason"),
    *("status", "author", "written_at", "standing", "file"),
)


def review(
    *,
    accept: Annotated[list[str] | None, Several] = None,
    refuse: Annotated[list[str] | None, Several] = None,
    all: bool = False,
    author: str | None = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """List or decide the corrections that wait for a person.

    Args:
        accept: The ids of those that become their tables' reports, or `all` that are held. The
            writer still learns no sentence that its table contradicts.
        refuse: The ids of those to drop, or `all` that are held.
        all: List the settled ones too.
        author: Who decides. By default your login name.
    """
    workspace = Workspace.open(home)
    # `sitrep serve` has told their authors that they wait here.
    if waiting_corrections(workspace, Catalogue(Records(workspace))):
        with workspace.in_use(), workspace.lock("lake"):
            log.info(
                "Took %d files from inbox/reports.", take_waiting_corrections(Records(workspace))
            )
            publish(workspace)
    for names, status in ((refuse, "refused"), (accept, "accepted")):
        if names:
            _decide(workspace, names, status, author or os.environ.get("USER", ""))
    listed = [row for row in _corrections(workspace) if all or row["status"] in WAITING]
    if format != "table":
        print_records(format, _COLUMNS, listed)
    elif listed:
        _print_blocks(listed)
        log.info("Decide with `sitrep review --accept ID` or `--refuse ID`.")
    else:
        log.info("No correction waits for review.")


def _corrections(workspace: Workspace) -> list[dict[str, Any]]:
    with over_records(workspace) as connection:
        return rows(connection, sql("corrections_to_review"))


def _decide(workspace: Workspace, names: list[str], status: str, author: str) -> None:
    with workspace.in_use(), workspace.lock("lake"):
        if names == ["all"]:  # a clash undoes someone's work, so it has to be named
            names = [r["correction_id"] for r in _corrections(workspace) if r["status"] == "held"]
        decide(Records(workspace), names, status, author)
        publish(workspace)
    log.info("%d corrections are %s. `sitrep brief` puts that on the page.", len(names), status)
    for row in _corrections(workspace):
        if row["correction_id"] not in names:
            continue
        if row["status"] != status:
            log.warning("%s is now %s. %s", row["correction_id"], row["status"], row["reason"])
        elif status == "accepted" and row["reason"]:
            log.warning(
                "%s is now the report of %s, and keeps its marks on the page: %s The writer learns "
                "no sentence that is contradicted. If the checker has misread a word, give its "
                "meaning under [checker.words] in sitrep.toml.",
                *(row[name] for name in ("correction_id", "report_id", "reason")),
            )


def _print_blocks(listed: list[dict[str, Any]]) -> None:
    """A block for each, since three sentences side by side fit no terminal."""
    console = Console(highlight=False)
    for row in listed:
        place = "/".join(filter(None, (row["exercise_id"], row["report_id"])))
        when = row["written_at"] and f"{row['written_at'].astimezone():%Y-%m-%d %H:%M}"
        heading = (row["correction_id"], row["status"], place, row["author"], when)
        by = f" ({row['standing_author']})" if row["standing_author"] else ""
        other = row["standing"] if row["standing"] != row["correction"] else None
        lines = {
            "draft": None if other else row["draft"],
            "stands": other and other + by,
            "correction": row["correction"],
            "why": row["reason"],
            "file": row["file"],
        }
        grid = Table.grid(padding=(0, 2))
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in lines.items():
            if text:
                grid.add_row(f"  {label}", Text(printable(text)))
        with console.capture() as captured:
            console.print(Text(printable("  ".join(filter(None, heading))), "bold"), grid)
        print(*(line.rstrip() for line in captured.get().splitlines()), "", sep="\n")
