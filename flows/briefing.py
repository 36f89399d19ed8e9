"""The last stage: the briefing."""

from pathlib import Path

from prefect import flow

from flows.data import write
from flows.session import Failures, running
from sitrep.interface.errors import InputError
from tasks.briefings import deliver_briefing
from tasks.data import ingest_files, split_tables
from warehouse.intake.arrivals import named_offers


@flow(persist_result=False)
def brief(
    logs: list[str] | None = None, source: str | None = None, home: str | None = None
) -> None:
    """Write, edit, check and summarize the day's new tables, or else those of `logs`."""
    with running(home) as run, Failures(run) as failures:
        named = [run.workspace.home / Path(path).expanduser() for path in logs or ()]
        receipts = ingest_files(run, named_offers(named, "logs", source)) if named else []
        refused = [receipt for receipt in receipts if receipt.refused]
        complaint = " ".join(receipt.summary for receipt in refused)
        if refused and refused == receipts:
            raise InputError(complaint)
        if named:
            split_tables(run)
        with failures.noting("write", "writer"):
            write()
        with failures.noting("brief"):
            deliver_briefing(run, [one.file_id for one in receipts if not one.refused], refused)
        if refused and not failures.messages:
            raise InputError(f"{complaint} out/briefing.html has the other files.")
