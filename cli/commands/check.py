"""`sitrep check`."""

import logging
import sys
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.text import Text

from cli.models import model_folder
from cli.options import Format, Home, Model, SourceName
from cli.output import print_records, printable, warn_of
from cli.workspaces import settings_or_defaults
from sitrep.checker.checker import Checker
from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Report
from sitrep.interface.errors import InputError
from warehouse.intake.loose_logs import read_logs, read_reports, with_listed_rows
from warehouse.intake.screening import INCOMPLETE
from warehouse.models.serving import ServingChecker
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_COLUMNS = ("report_id", "report", "statements", "flags", "values", "exercise_id", "report_type")


_STYLES = {
    "proved": "green",
    "contradicted": "bold red underline",
    "unsupported": "bold yellow underline",
    "unchecked": "dim italic",
}


def check(
    logs: list[Path],
    /,
    *,
    source: SourceName = None,
    reports: Path | None = None,
    strict: bool = False,
    model: Model = None,
    format: Format = "table",
    home: Home = None,
) -> int:
    """Judge each statement of a log's reports.

    Args:
        logs: Files or folders.
        reports: A file of reports to judge in place of the log's.
        strict: Exit with 1 on any flag or unreadable input.
    """

    settings = settings_or_defaults(home)
    read = with_listed_rows(read_logs(logs, settings, source, go_on=True))
    texts, problems = read.reports, list(read.problems)
    if reports:
        texts, more = read_reports(reports, read, settings, source)
        problems += more
    warn_of(problems, "Left out")
    warn_of(read.notes, "Note")
    keys = [key for key in read.tables for _ in texts.get(key, ())]
    if not keys:
        where = f"{reports} has none for them" if reports else "give --reports FILE"
        raise InputError(f"No table has a report. Add a column named report, or {where}.")
    pairs = [(text, table) for key, table in read.tables.items() for text in texts.get(key, ())]
    checked = _checker(home, model).check_all(pairs)
    judged = [
        one.flagged(INCOMPLETE) if key in read.incomplete else one
        for key, one in zip(keys, checked, strict=True)
    ]
    tables = [table for _, table in pairs]
    if format == "table":
        _show(tables, judged)
    else:
        print_records(format, _COLUMNS, map(_record, tables, judged))
    _sum_up(judged, 0 if reports else len(read.tables) - len(set(keys)))
    return strict and bool(problems or any(report.flags for report in judged))


def _checker(home: Home, model: Model) -> Checker:

    if not (model or Workspace.find(home)):
        return Checker()

    if model and (folder := model_folder(home, model, "checker")):
        return Checker.load(folder)
    return ServingChecker.of(Records(Workspace.open(home))).load()


def _record(table: Table, report: Report) -> dict[str, object]:
    parts = {name: list(map(vars, getattr(report, name))) for name in _COLUMNS[2:5]}
    names = {name: getattr(table, name) for name in ("report_id", *_COLUMNS[5:])}
    return {"report": report.text} | names | parts


def _show(tables: list[Table], reports: list[Report]) -> None:
    """Wrong words stand in brackets with the right ones, so that a pipe shows them too."""

    console = Console(soft_wrap=True, highlight=False)
    for table, report in zip(tables, reports, strict=True):
        name = "/".join(filter(None, (table.exercise_id, table.report_id)))
        line, at = Text.assemble((printable(name), "bold"), "  "), 0
        for one in report.statements:
            shown = one.text
            if one.verdict in DOUBTED:
                shown = f"[{one.text} → {one.expected}]" if one.expected else f"[{one.text} ✗]"
            line.append(printable(report.text[at : one.start]))
            line.append(printable(shown), _STYLES[one.verdict])
            at = one.end
        console.print(line.append(printable(report.text[at:])))
        for flag in report.flags:
            console.print(Text(f"    {printable(flag.message)}", "red"))
        if unchecked := [one.text for one in report.statements if one.verdict == "unchecked"]:
            console.print(Text(f"    Unchecked: {printable(' · '.join(unchecked))}", "dim"))
    sys.stdout.flush()


def _sum_up(reports: list[Report], without: int) -> None:
    counts = Counter[str](one.verdict for report in reports for one in report.statements)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _STYLES)
    flagged = sum(bool(report.flags) for report in reports)
    log.info("%d of %d reports are flagged. Statements: %s.", flagged, len(reports), verdicts)
    if without:
        log.info("%d tables have no report.", without)
