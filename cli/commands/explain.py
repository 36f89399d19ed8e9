"""`sitrep explain`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cli.logs import load_logs
from cli.models import model_folder, serving_writer
from cli.options import Format, Home, Model, Several, SourceName
from cli.output import print_records
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from warehouse.store.workspace import Workspace

if TYPE_CHECKING:
    from sitrep.writer.attention import Explanation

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
    """Mark the cells behind each value of a report, and draw the model's attention.

    Args:
        logs: Files or folders.
        id: A report_id, or EXERCISE/ID. By default the first two.
        out: By default out/explain.html.
    """
    from sitrep.writer.explain_page import explain_page
    from sitrep.writer.grounding import ground

    tables = _picked(list(load_logs(logs, home, source).tables.values()), id)
    writer, model_id = serving_writer(home, model)
    groundings = [
        ground(report, writer.checker.sheet(table))
        for table, report in zip(tables, writer.write(tables), strict=True)
    ]
    explanations, unexplained = _attention(model_folder(home, model, "writer"), model_id, tables)
    workspace = Workspace.find(home)
    path = out or (workspace.out if workspace else Path()) / "explain.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    page = explain_page(groundings, explanations, model_id or "No model", unexplained)
    path.write_text(page, encoding="utf-8")
    shares = {one.table: dict(zip(one.fields, one.shares, strict=True)) for one in explanations}
    records = [
        {
            "report_id": one.table.report_id,
            "field": field,
            "attention": round(own.get(field, 0), 4) if (own := shares.get(one.table)) else None,
            "values": ", ".join(one.values_from(field)),
        }
        for one in groundings
        for field in dict.fromkeys((*shares.get(one.table, ()), *one.table.fields))
    ]
    print_records(format, ("report_id", "field", "attention", "values"), records)
    for one in explanations:
        for note in one.report.notes:
            log.info("%s: %s", one.table.report_id, note)
    for why in unexplained:
        log.info("%s", why)
    log.info("The page is in %s.", path)


def _attention(
    folder: Path | None, model_id: str | None, tables: list[Table]
) -> tuple[list["Explanation"], list[str]]:
    """For the tables that have any, and why the others have none."""
    if not folder and not model_id:
        return [], ["No model has been released yet, so there is no attention to show."]
    from sitrep.writer import attention

    if not folder:
        return [], [attention.NO_NETWORK]
    explanations: list[Explanation] = []
    unexplained: dict[str, None] = {}
    for table in tables:
        try:
            explanations += attention.explain(folder, [table])
        except InputError as error:
            unexplained[str(error)] = None
    return explanations, list(unexplained)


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
