"""`sitrep sql`."""

import sys
from collections.abc import Iterator
from typing import Any

from cli.options import Format, Home, Text
from cli.output import print_records
from sitrep.interface.errors import InputError
from warehouse.store.database import open_published
from warehouse.store.health import look
from warehouse.store.workspace import Workspace


def sql(query: Text, /, *, format: Format = "table", home: Home = None) -> None:
    """Query the warehouse.

    Args:
        query: SQL, or - to read it from standard input.
    """
    query = sys.stdin.read() if query == "-" else query
    print_query(Workspace.open(home), query, format)


def print_query(workspace: Workspace, query: str, style: str = "table", title: str = "") -> None:
    if not query.strip(" \n;"):
        raise InputError("The query is empty. Try: sitrep sql 'SHOW TABLES'")
    look(workspace)
    with open_published(workspace) as connection:
        result = connection.execute(query)
        columns: list[str] = []
        for name, *_ in result.description or ():
            columns.append(f"{name}_{len(columns)}" if name in columns else name)

        def records() -> Iterator[dict[str, Any]]:
            while batch := result.fetchmany(2048):
                yield from (dict(zip(columns, row, strict=True)) for row in batch)

        print_records(style, columns, records(), title)
