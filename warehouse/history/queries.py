"""Runs the page's SQL files."""

from importlib.resources import files
from typing import Any

from warehouse.store.engine import Connection, rows


def ask(connection: Connection, name: str, **parameters: object) -> list[dict[str, Any]]:
    query = (files("warehouse.history") / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    return rows(connection, query, **parameters)
