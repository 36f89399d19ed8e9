"""`sitrep explain`."""

import logging
from pathlib import Path
from typing import Annotated

from cli.logs import load_logs
from cli.models import model_folder, serving_writer
from cli.options import Format, Home, Model, Several, SourceName
from cli.output import print_records
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def explain(
    logs: list[Path],
    /,
    *,
    source: SourceName = None,
    id: Annotated[list[str] | None, Several] = None,
    model: Model = None,
    out: Path | None = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Draw the attention behind reports.

    Args:
        logs: Files or folders.
        id: A report_id, or EXERCISE/ID. By default the first two.
        out: By default out/explain.html.
    """
    from sitrep.writer.attention import NO_NETWORK
    from sitrep.writer.attention import explain as attention
    from sitrep.writer.heat_map import heat_map

    tables = _picked(list(load_logs(logs, home, source).tables.values()), id)
    if not (folder := model_folder(home, model, "writer")):
        if serving_writer(home, model)[1]:
            raise InputError(NO_NETWORK)
        raise InputError("No model has been released yet, so there is no attention to show.")
    explanations = attention(folder, tables)
    workspace = Workspace.find(home)
    path = out or (workspace.out if workspace else Path()) / "explain.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(heat_map(explanations, folder.name), encoding="utf-8")
    records = [
        {"report_id": one.table.report_id, "field": field, "attention": round(share, 4)}
        for one in explanations
        for field, share in zip(one.fields, one.shares, strict=True)
    ]
    print_records(format, ("report_id", "field", "attention"), records)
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
