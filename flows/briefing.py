"""The last stage: the briefing."""

from collections.abc import Callable
from typing import Any

from prefect import Task, flow

from flows.session import Failures, running
from sitrep.interface.errors import InputError
from tasks.briefings import deliver_briefing
from tasks.data import ingest_files, split_tables
from tasks.reports import write_reports
from warehouse.intake.arrivals import named_offers, named_paths
from warehouse.store.runs import Run


@flow(persist_result=False)
def brief(
    logs: list[str] | None = None, source: str | None = None, home: str | None = None
) -> None:
    """Write, edit, check and summarize the day's new tables, or else those of `logs`."""
    with running(home) as run:
        _brief(run, logs, source, lambda task: task)


def brief_with_no_server(logs: list[str], source: str | None, home: str) -> None:
    """The same recorded run, of plain functions. A server takes longer to start than it does."""
    with running(home, name=brief.name) as run:
        _brief(run, logs, source, lambda task: task.fn)


def _brief(run: Run, logs: list[str] | None, source: str | None, do: Callable[[Task], Any]) -> None:
    with Failures(run) as failures:
        named = named_paths(run.workspace, logs)
        receipts = do(ingest_files)(run, named_offers(named, "logs", source)) if named else []
        refused = [receipt for receipt in receipts if receipt.refused]
        complaint = " ".join(receipt.summary for receipt in refused)
        if refused and refused == receipts:
            raise InputError(complaint)
        if named:
            do(split_tables)(run)
        with failures.noting("write", "writer"):
            do(write_reports)(run)
        with failures.noting("brief"):
            do(deliver_briefing)(run, [one.file_id for one in receipts if not one.refused], refused)
        if refused and not failures.messages:
            raise InputError(f"{complaint} out/briefing.html has the other files.")
