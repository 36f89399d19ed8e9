"""`status`."""

import os
from argparse import Namespace
from contextlib import suppress

from cli.output import print_records
from sitrep.systems import SYSTEMS
from warehouse.database import open_published, publish
from warehouse.engine import rows, sql
from warehouse.runs import is_alive
from warehouse.workspace import Workspace


def status(arguments: Namespace) -> None:
    workspace = Workspace.open(arguments.home)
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
    unreleased = [
        {
            "section": "champion",
            "subject": system,
            "state": "none",
            "detail": "Nothing is released.",
        }
        for system in SYSTEMS
        if system not in released
    ]
    print_records(arguments.format, ("section", "subject", "state", "detail"), unreleased + facts)
