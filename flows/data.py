"""The stages that handle data: ingest, split and write."""

from collections.abc import Callable
from typing import Any

from prefect import Task, flow

from flows.session import running
from sitrep.interface.errors import InputError
from tasks.data import ingest_files, split_tables
from tasks.notices import notify
from tasks.reports import write_reports
from warehouse.intake.arrivals import inbox_offers, named_offers, named_paths
from warehouse.intake.ingestion import Receipt
from warehouse.store.runs import Run


@flow(persist_result=False)
def ingest(
    paths: list[str] | None = None,
    kind: str = "logs",
    source: str | None = None,
    home: str | None = None,
) -> list[Receipt]:
    """Validate and store files: those in `paths`, of this `kind`, or else the whole inbox."""
    with running(home) as run:
        return _ingest(run, paths, kind, source, lambda task: task)


def ingest_with_no_server(
    paths: list[str], kind: str, source: str | None, home: str
) -> list[Receipt]:
    """The same recorded run, of plain functions."""
    with running(home, name=ingest.name) as run:
        return _ingest(run, paths, kind, source, lambda task: task.fn)


def _ingest(
    run: Run, paths: list[str] | None, kind: str, source: str | None, do: Callable[[Task], Any]
) -> list[Receipt]:
    named = named_paths(run.workspace, paths)
    offers = named_offers(named, kind, source) if named else inbox_offers(run.workspace)
    receipts = do(ingest_files)(run, offers)
    if named:
        do(split_tables)(run)
    # A file that stays in the inbox fails one run, not every run until someone is back.
    refused = [r for r in receipts if r.refused and (named or r.news)]
    if failing := [r for r in refused if named or r.result == "too many bad rows"]:
        raise InputError(" ".join(receipt.summary for receipt in failing))
    for receipt in refused:
        notify(run, "refused", receipt.summary, file=receipt.file)
    return receipts


@flow(persist_result=False)
def split(home: str | None = None) -> None:
    """Give each new table its place in train, dev or test."""
    with running(home) as run:
        split_tables(run)


@flow(persist_result=False)
def write(home: str | None = None) -> None:
    """Write a report into out/ for each table that has none."""
    with running(home) as run:
        write_reports(run)
