"""The last stage: the briefing."""

from prefect import flow

from flows.data import ingest, write
from flows.session import Failures, running
from tasks.briefings import deliver_briefing


@flow(persist_result=False)
def brief(
    logs: list[str] | None = None, source: str | None = None, home: str | None = None
) -> None:
    """Write, edit, check and summarize the day's new tables, or else those of `logs`."""
    with running(home) as run, Failures(run) as failures:
        file_ids = [receipt.file_id for receipt in ingest(logs, "logs", source)] if logs else []
        with failures.noting("write", "writer"):
            write()
        with failures.noting("brief"):
            deliver_briefing(run, file_ids)
