"""The tables that people have written reports for, with their splits."""

from collections.abc import Iterator
from dataclasses import dataclass

from sitrep.data.table import Table
from sitrep.reading.assembly import TableKey
from warehouse.intake.report_matching import match_reports
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.workspace import Workspace


@dataclass(frozen=True)
class Reported:
    key: TableKey
    table: Table
    reports: tuple[str, ...]
    group: str
    part: str
    files: list[str]


def reported_tables(
    workspace: Workspace, catalogue: Catalogue, notes: list[str]
) -> Iterator[Reported]:
    with over_records(workspace) as connection:
        matched = match_reports(workspace, catalogue, connection)
        connection.register("labelled", keys_table(matched.references))
        found = rows(connection, sql("labelled_tables")) if matched.references else []
    if matched.strays:
        notes.append(f"{matched.strays} reports match no table yet")
    if matched.ambiguous:
        notes.append(f"{matched.ambiguous} reports match several tables and need an exercise_id")
    located = list(map(Located.of, found))
    tables = load_tables(workspace, catalogue, located)
    for at, row in zip(located, found, strict=True):
        if table := tables.get(at.key):
            reports = matched.references[at.key]
            files = sorted({*at.files, reports.file_id})
            yield Reported(at.key, table, tuple(reports.texts), row["group_id"], row["part"], files)
