"""`sql`, `history`, `quarantine` and `awaiting`. None needs Prefect."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from cli.output import print_records
from sitrep.interface.errors import InputError
from warehouse.store.database import open_published
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def sql(arguments: Namespace) -> None:
    query = sys.stdin.read() if arguments.query == "-" else arguments.query
    print_query(Workspace.open(arguments.home), query, arguments.format)


def print_query(workspace: Workspace, query: str, style: str = "table", title: str = "") -> None:
    if not query.strip(" \n;"):
        raise InputError("The query is empty. Try: sitrep sql 'SHOW TABLES'")
    with open_published(workspace) as connection:
        result = connection.execute(query)
        columns: list[str] = []
        for name, *_ in result.description or ():
            columns.append(f"{name}_{len(columns)}" if name in columns else name)

        def records() -> Iterator[dict[str, Any]]:
            while batch := result.fetchmany(2048):
                yield from (dict(zip(columns, row, strict=True)) for row in batch)

        print_records(style, columns, records(), title)


def history(arguments: Namespace) -> None:
    from warehouse.history.page import write_history

    print(write_history(Workspace.open(arguments.home)))


def quarantine(arguments: Namespace) -> None:
    from warehouse.outputs.worksheets import export_quarantine

    workspace = Workspace.open(arguments.home)
    if not arguments.out:
        query = "SELECT file, line, reason FROM quarantine ORDER BY file, line"
        return print_query(workspace, query, arguments.format)
    paths = list(export_quarantine(workspace, arguments.out, ".csv" if arguments.csv else ".xlsx"))
    for path in paths:
        print(path)
    return log.info(
        "Mend the rows, leave sitrep_origin as it is, and put each sheet into the inbox."
        if paths
        else "No row is in quarantine, other than those of files that were refused whole."
    )


def awaiting(arguments: Namespace) -> None:
    from warehouse.outputs.worksheets import export_awaiting

    count, more = export_awaiting(Workspace.open(arguments.home), arguments.out, arguments.limit)
    print(arguments.out)
    log.info("%d tables. Fill in `report`, and put the file into inbox/reports.", count)
    if more:
        log.warning("%d more tables await a report. Raise --limit to get them.", more)
