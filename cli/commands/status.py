"""`sitrep status`."""

import os
from contextlib import suppress

from cli.options import Format, Home
from cli.output import print_records
from sitrep.training.systems import SYSTEMS
from warehouse.models.serving import serving_baseline
from warehouse.store.database import open_published, publish
from warehouse.store.engine import rows, sql
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.runs import is_alive
from warehouse.store.workspace import Workspace


def status(*, format: Format = "table", home: Home = None) -> None:
    """Show champions, the last run's steps, and drift."""
    workspace = Workspace.open(home)
    if os.access(workspace.home, os.W_OK):
        with suppress(OSError):  # on a full disk, what was last published will do
            publish(workspace)  # a run in progress has records that are not published yet
    with open_published(workspace) as connection:
        facts = rows(connection, sql("status"))
    for fact in facts:
        running = (fact["section"], fact["state"]) == ("run", "running")
        if running and not is_alive(workspace, fact["subject"]):
            fact.update(state="crashed", detail=f"{fact['detail']} The next run takes up its work.")
    released = {fact["subject"] for fact in facts if fact["section"] == "champion"}
    records = Records(workspace)
    unreleased = [_unreleased(records, system) for system in SYSTEMS if system not in released]
    print_records(format, ("section", "subject", "state", "detail"), unreleased + facts)


def _unreleased(records: Records, system: str) -> dict[str, str]:
    state, detail = "none", "Nothing is released."
    if baseline := serving_baseline(records, system):
        state = baseline.id + " (pinned)" * Releases(records, system).standing().pinned
        detail = "No model is released, so the baseline serves."
    return {"section": "champion", "subject": system, "state": state, "detail": detail}
