"""`check`: judges each table's report, whoever wrote it."""

from __future__ import annotations

import logging
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cli.arguments.commands import Commands
from cli.arguments.writer import log_options

if TYPE_CHECKING:
    from sitrep.checker.checker import Checker
    from sitrep.data.table import Table
    from sitrep.facts.report import Report

log = logging.getLogger(__name__)

_COLUMNS = ("report_id", "report", "statements", "flags", "values", "exercise_id", "report_type")
_STYLES = {
    "proved": "green",
    "contradicted": "bold red underline",
    "unsupported": "bold yellow underline",
    "unchecked": "dim italic",
}


def add(command: Commands) -> None:
    option = command("check:check", "Judge each statement of a log's reports", records=True)
    log_options(option)
    option("--reports", type=Path, metavar="FILE", help="reports to judge in place of the log's")
    option("--strict", action="store_true", help="exit with 1 on any flag or unreadable input")
    option("--model", metavar="MODEL", help="a checker's id or exported folder (default: champion)")


def check(arguments: Namespace) -> int:
    from cli.output import print_records, warn_of
    from cli.setup import settings_or_defaults
    from sitrep.interface.errors import InputError
    from warehouse.intake.loose_logs import read_logs, read_reports, with_listed_rows
    from warehouse.intake.screening import INCOMPLETE

    settings = settings_or_defaults(arguments.home)
    logs = with_listed_rows(read_logs(arguments.logs, settings, arguments.source, go_on=True))
    texts, problems = logs.reports, list(logs.problems)
    if arguments.reports:
        texts, more = read_reports(arguments.reports, logs, settings, arguments.source)
        problems += more
    warn_of(problems, "Left out")
    keys = [key for key in logs.tables for _ in texts.get(key, ())]
    if not keys:
        where = (
            f"{arguments.reports} has none for them" if arguments.reports else "give --reports FILE"
        )
        raise InputError(f"No table has a report. Add a column named report, or {where}.")
    pairs = [(text, table) for key, table in logs.tables.items() for text in texts.get(key, ())]
    checked = _checker(arguments).check_all(pairs)
    reports = [
        one.flagged(INCOMPLETE) if key in logs.incomplete else one
        for key, one in zip(keys, checked, strict=True)
    ]
    tables = [table for _, table in pairs]
    if arguments.format == "table":
        _show(tables, reports)
    else:
        print_records(arguments.format, _COLUMNS, map(_record, tables, reports))
    _sum_up(reports, 0 if arguments.reports else len(logs.tables) - len(set(keys)))
    return arguments.strict and bool(problems or any(report.flags for report in reports))


def _checker(arguments: Namespace) -> Checker:
    from sitrep.checker.checker import Checker
    from warehouse.store.workspace import Workspace

    if not (arguments.model or Workspace.find(arguments.home)):
        return Checker()
    from cli.models import model_folder
    from warehouse.models.serving import ServingChecker
    from warehouse.store.records import Records

    if arguments.model and (folder := model_folder(arguments, "checker")):
        return Checker.load(folder)
    return ServingChecker.of(Records(Workspace.open(arguments.home))).load()


def _record(table: Table, report: Report) -> dict[str, object]:
    parts = {name: list(map(vars, getattr(report, name))) for name in _COLUMNS[2:5]}
    names = {name: getattr(table, name) for name in ("report_id", *_COLUMNS[5:])}
    return {"report": report.text} | names | parts


def _show(tables: list[Table], reports: list[Report]) -> None:
    """Wrong words stand in brackets with the right ones, so that a pipe shows them too."""
    from rich.console import Console
    from rich.text import Text

    from cli.output import printable
    from sitrep.facts.report import DOUBTED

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
