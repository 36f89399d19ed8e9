"""`sitrep write`."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cli.logs import load_logs
from cli.models import serving_writer
from cli.options import Format, Home, Model, SourceName
from cli.output import print_records
from sitrep.interface.progress import in_chunks
from sitrep.writer.writer import Writer
from warehouse.intake.loose_logs import LooseLogs
from warehouse.intake.screening import INCOMPLETE

log = logging.getLogger(__name__)


def write(
    logs: list[Path],
    /,
    *,
    source: SourceName = None,
    strict: bool = False,
    model: Model = None,
    format: Format = "table",
    home: Home = None,
) -> int:
    """Write a report for each table of a log.

    Args:
        logs: Files or folders.
        strict: Exit with 1 on any flag or refused row.
    """
    read = load_logs(logs, home, source)
    for advice in read.advice:
        log.warning("%s", advice)
    writer, model_id = serving_writer(home, model)
    records = list(_written(writer, read, model_id))
    for note in dict.fromkeys(note for record in records for note in record["notes"]):
        log.info("%s", note)
    if format == "table":
        rows = (r | {"flags": "\n".join(flag["message"] for flag in r["flags"])} for r in records)
        print_records("table", ("exercise_id", "report_id", "report", "written_by", "flags"), rows)
    else:
        print_records(format, list(records[0]), records)
    if flagged := sum(bool(record["flags"]) for record in records):
        log.warning("%d of %d reports are flagged.", flagged, len(records))
    return strict and bool(flagged or read.problems)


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
