"""`write`, `explain` and `linearize`."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cli.models import model_folder, serving_writer
from cli.output import print_records
from cli.setup import settings_or_defaults
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from sitrep.interface.progress import in_chunks
from sitrep.writer import linearize as input_form
from sitrep.writer.writer import Writer
from warehouse.intake.loose_logs import LooseLogs, read_logs
from warehouse.intake.screening import INCOMPLETE
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_MOST_WARNINGS = 20


def linearize(arguments: Namespace) -> None:
    tables = load_logs(arguments).tables.values()
    records = [
        {"report_id": table.report_id, "exercise_id": table.exercise_id}
        | {"source": input_form.linearize(table)}
        for table in tables
    ]
    ids_repeat = len({table.report_id for table in tables}) < len(tables)
    print_records(arguments.format, ("report_id", "source", *["exercise_id"] * ids_repeat), records)


def write(arguments: Namespace) -> int:
    logs = load_logs(arguments)
    writer, model_id = serving_writer(arguments)
    records = list(_written(writer, logs, model_id))
    for note in dict.fromkeys(note for record in records for note in record["notes"]):
        log.info("%s", note)
    if arguments.format == "table":
        rows = (r | {"flags": "\n".join(flag["message"] for flag in r["flags"])} for r in records)
        print_records("table", ("exercise_id", "report_id", "report", "written_by", "flags"), rows)
    else:
        print_records(arguments.format, list(records[0]), records)
    if flagged := sum(bool(record["flags"]) for record in records):
        log.warning("%d of %d reports are flagged.", flagged, len(records))
    return arguments.strict and bool(flagged or logs.problems)


def explain(arguments: Namespace) -> None:
    from sitrep.writer.attention import NO_NETWORK
    from sitrep.writer.attention import explain as attention
    from sitrep.writer.heat_map import heat_map

    tables = _picked(list(load_logs(arguments).tables.values()), arguments.id)
    if not (folder := model_folder(arguments, "writer")):
        if serving_writer(arguments)[1]:
            raise InputError(NO_NETWORK)
        raise InputError("No model has been released yet, so there is no attention to show.")
    explanations = attention(folder, tables)
    workspace = Workspace.find(arguments.home)
    path = arguments.out or (workspace.out if workspace else Path()) / "explain.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(heat_map(explanations, folder.name), encoding="utf-8")
    records = [
        {"report_id": one.table.report_id, "field": field, "attention": round(share, 4)}
        for one in explanations
        for field, share in zip(one.fields, one.shares, strict=True)
    ]
    print_records(arguments.format, ("report_id", "field", "attention"), records)
    for one in explanations:
        for note in one.report.notes:
            log.info("%s: %s", one.table.report_id, note)
    log.info("The heat map is in %s.", path)


def _picked(tables: list[Table], ids: list[str] | None) -> list[Table]:
    picked = []
    for name in ids or ():
        named = [t for t in tables if name in (t.report_id, f"{t.exercise_id}/{t.report_id}")]
        if not named:
            raise InputError(f"The log has no table {name}.")
        if len(named) > 1:
            raise InputError(
                f"Several tables are {name}. Name one, as in {named[0].exercise_id}/{name}."
            )
        picked += named
    return picked or tables[:2]


def load_logs(arguments: Namespace) -> LooseLogs:
    logs = read_logs(arguments.logs, settings_or_defaults(arguments.home), arguments.source)
    for problem in logs.problems[:_MOST_WARNINGS]:
        log.warning("A row is left out. %s", problem)
    if len(logs.problems) > _MOST_WARNINGS:
        log.warning("%d rows are left out in all.", len(logs.problems))
    return logs


def _written(writer: Writer, logs: LooseLogs, model_id: str | None) -> Iterator[dict[str, Any]]:
    for keys in in_chunks(list(logs.tables), "Writing reports"):
        tables = [logs.tables[key] for key in keys]
        for key, table, report in zip(keys, tables, writer.write(tables), strict=True):
            fields = asdict(report.flagged(INCOMPLETE) if key in logs.incomplete else report)
            yield {
                "report_id": key.report_id,
                "report": fields.pop("text"),
                **fields,
                "exercise_id": key.exercise_id,
                "report_type": table.report_type,
                "model_id": model_id,
            }
