"""The tables that await a report, and the drafts that the writer has made for them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.interface.spreadsheet import write_csv
from sitrep.writer.linearize import linearize
from warehouse.intake.report_matching import match_reports
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import Connection, over_records, rows, sql
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace, place

_CSV_COLUMNS = ("source", "exercise_id", "report_id", "report_type", "model_id", "report")


@dataclass(frozen=True)
class Awaiting:
    """`incomplete`: some of the table's rows are in quarantine."""

    located: Located
    table: Table
    incomplete: bool


@contextmanager
def _awaiting(
    workspace: Workspace, catalogue: Catalogue, basis: str | None
) -> Iterator[Connection]:
    with over_records(workspace) as connection:
        labelled = match_reports(workspace, catalogue, connection).references
        connection.register("labelled", keys_table(labelled))
        connection.execute("SET VARIABLE basis = ?::VARCHAR", [basis])
        connection.execute(sql("awaiting_tables"))
        yield connection


def due_tables(workspace: Workspace, basis: str | None, most: int) -> tuple[list[Awaiting], int]:
    """Up to `most` tables with no draft on this basis, and about how many more there are."""
    catalogue = Catalogue(Records(workspace))
    with _awaiting(workspace, catalogue, basis) as connection:
        found = rows(connection, sql("tables_to_draft"), most=most)
        due = rows(connection, "SELECT count(*) AS n FROM due")[0]["n"]
    located = list(map(Located.of, found))
    tables = load_tables(workspace, catalogue, located)
    awaiting = [
        Awaiting(at, tables[at.key], row["incomplete"])
        for at, row in zip(located, found, strict=True)
        if at.key in tables
    ]
    return awaiting, max(0, due - most)


def store_drafts(
    records: Records,
    model_id: str | None,
    written: Sequence[tuple[Awaiting, Report]],
    basis: str | None = None,
) -> None:
    drafts = [
        {
            **awaiting.located.key._asdict(),
            "report_type": awaiting.table.report_type,
            "model_id": model_id,
            "files": awaiting.located.files,
            "input": linearize(awaiting.table),
            "report": report.text,
            "values": json.dumps(list(map(vars, report.values)), ensure_ascii=False),
            "flags": json.dumps(list(map(vars, report.flags)), ensure_ascii=False),
            "notes": report.notes,
            "statements": list(map(vars, report.statements)),
            "written_by": report.written_by,
            "basis": basis,
        }
        for awaiting, report in written
    ]
    records.append("drafts", drafts)


def current_drafts(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """The drafts of the tables that still have no report."""
    with _awaiting(workspace, Catalogue(Records(workspace)), None) as connection:
        for batch in connection.sql(sql("current_drafts")).to_arrow_reader(128):
            for draft in batch.to_pylist():
                yield draft | {name: json.loads(draft[name]) for name in ("values", "flags")}


def write_out(workspace: Workspace) -> None:
    """Write the current drafts to `out/reports.jsonl` and `out/reports.csv`."""

    def cells(draft: dict[str, Any]) -> list[str]:
        lines.write(json.dumps(draft, ensure_ascii=False) + "\n")
        said = [*(flag["message"] for flag in draft["flags"]), *draft["notes"]]
        return [*(draft[name] for name in _CSV_COLUMNS), " ".join(said)]

    with workspace.staging() as area:
        with (
            (area / "reports.jsonl").open("w", encoding="utf-8") as lines,
            (area / "reports.csv").open("w", encoding="utf-8-sig", newline="") as sheet,
        ):
            write_csv(sheet, (*_CSV_COLUMNS, "sitrep_note"), map(cells, current_drafts(workspace)))
        for name in ("reports.jsonl", "reports.csv"):
            place(area / name, workspace.out / name)
