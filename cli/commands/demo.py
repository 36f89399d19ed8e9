"""`sitrep demo`."""

import logging
import os
import shlex
import sys
from pathlib import Path

from cli.commands.run import run
from cli.commands.sql import print_query
from cli.options import Count, Home, Minutes
from cli.output import print_records
from cli.workspaces import create
from sitrep.interface.errors import InputError
from sitrep.simulator.inbox import KINDS, simulate_inbox
from sitrep.simulator.logs import simulate
from warehouse.intake.loose_logs import read_logs
from warehouse.models.serving import ServingWriter
from warehouse.store.engine import sql
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_SHOWN_TYPES = ("ground_observation", "warship_observation", "air_track")


def demo(*, reports: Count = 2000, minutes: Minutes = None, home: Home = None) -> None:
    """Run it all on simulated logs, in --home or else ./demo.

    Args:
        reports: Tables to simulate.
    """
    named = home or os.environ.get("SITREP_HOME") or "demo"
    workspace = Workspace(Path(named).expanduser().resolve())
    if workspace.exists and not workspace.settings.synthetic and _has_data(workspace):
        raise InputError(f"{workspace.home} holds logs of yours. Give the demo another --home.")
    create(workspace, "tiny", synthetic=True)
    log.info("Simulating %d tables of invented exercises in %s.", reports, workspace.home)
    reported = simulate(workspace.inbox, reports, unreported=0)
    simulate_inbox(workspace.inbox, reports, kinds=set(KINDS) - {"logs"})
    # Last night's logs: two exercises that no model has seen, with no reports.
    unseen = simulate(workspace.inbox, 120, seed=1, exercises=2, unreported=1)
    run(minutes=minutes, home=str(workspace.home))
    shown = [path for path in unseen if path.stem.endswith(_SHOWN_TYPES)]
    _show_reports(workspace, shown)
    print_query(workspace, sql("champion_metrics"), title="The writer, on synthetic test logs")
    print()
    print_query(workspace, sql("system_metrics"), title="The other systems, on synthetic test data")
    _suggest(workspace, shown[0], reported[0])
    print(f"\nThe briefing is in {workspace.out / 'briefing.html'}")


def _has_data(workspace: Workspace) -> bool:
    in_inbox = any(path.is_file() for path in workspace.inbox.rglob("*"))
    return in_inbox or bool(Records(workspace).files("files"))


def _show_reports(workspace: Workspace, logs: list[Path]) -> None:
    writer = ServingWriter.of(Records(workspace)).load()
    tables = [next(iter(read_logs([path], workspace.settings).tables.values())) for path in logs]
    for table, report in zip(tables, writer.write(tables), strict=True):
        rows = (dict(zip(table.fields, row, strict=True)) for row in table.rows)
        print()
        print_records("table", table.fields, rows, f"{table.report_type}, from an unseen exercise")
        print(f"→ {report.text}", *(f"  ! {flag.message}" for flag in report.flags), sep="\n")
    print()


def _suggest(workspace: Workspace, log_file: Path, reported: Path) -> None:
    print("\nTry next:")
    print(f"  export PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH")
    print(f"  cd {shlex.quote(str(workspace.home))}")
    for command in (
        f"write {log_file.relative_to(workspace.home)} --format jsonl",
        f"check {reported.relative_to(workspace.home)}",
        "templates",
        "sql \"SELECT role, split, slice, value FROM metric_history WHERE metric = 'bleu'\"",
        "status",
        "history",
        "init ~/my-workspace",
    ):
        print(f"  sitrep {command}")
