"""`sitrep linearize`."""

from pathlib import Path

from cli.logs import load_logs
from cli.options import Format, Home, SourceName
from cli.output import print_records
from sitrep.writer import linearize as input_form


def linearize(
    logs: list[Path], /, *, source: SourceName = None, format: Format = "table", home: Home = None
) -> None:
    """Print the model's input form.

    Args:
        logs: Files or folders.
    """
    tables = load_logs(logs, home, source).tables.values()
    records = [
        {"report_id": table.report_id, "exercise_id": table.exercise_id}
        | {"source": input_form.linearize(table)}
        for table in tables
    ]
    ids_repeat = len({table.report_id for table in tables}) < len(tables)
    print_records(format, ("report_id", "source", *["exercise_id"] * ids_repeat), records)
