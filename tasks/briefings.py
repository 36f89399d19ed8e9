"""The step that makes the briefing."""

from collections.abc import Sequence
from pathlib import Path

from sitrep.briefing.contents import Notice
from sitrep.interface.errors import SitrepError
from tasks.step import step
from warehouse.intake.ingestion import Receipt
from warehouse.outputs.briefings import make_briefing, today
from warehouse.store.runs import Run


@step
def deliver_briefing(run: Run, file_ids: Sequence[str], refused: Sequence[Receipt] = ()) -> Path:
    """Where a system fails the page is still written, and then the run fails, to tell someone."""
    notices = [
        Notice("refused_file", one.file, one.message, "sitrep quarantine") for one in refused
    ]
    delivered = make_briefing(run.records, today(run.workspace), file_ids, notices)
    contents = delivered.briefing.contents
    flagged = sum(bool(item.concerns) for item in contents.items)
    reason = f"{len(contents.items)} reports in out/briefing.html; {flagged} need a look."
    run.step("brief", "ran" if delivered.is_new else "skipped", reason)
    if contents.failures:
        lacking = (
            f"The briefing lacks the {one.subject}: {one.detail}" for one in contents.failures
        )
        raise SitrepError(" ".join(lacking))
    return delivered.page
