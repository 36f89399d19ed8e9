"""`sitrep status`."""

import os
from contextlib import suppress

from cli.options import Format, Home
from cli.output import print_records
from sitrep.training.systems import SYSTEMS
from warehouse.history.freshness import page_disagrees
from warehouse.models.pulling import pull_advice
from warehouse.models.serving import serving_baseline
from warehouse.store.database import open_published
from warehouse.store.engine import rows, sql
from warehouse.store.health import Finding, assess, needs_a_person
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.runs import is_alive
from warehouse.store.workspace import Workspace

_COLUMNS = ("section", "subject", "state", "detail")
_WELL = ("health", "all", "ok", "Nothing needs a person.")


def status(*, check: bool = False, format: Format = "table", home: Home = None) -> int:
    """Show what needs a person, the champions, the last night's steps, and drift.

    Args:
        check: Show only the health, and exit with 1 if something needs a person.
    """
    workspace = Workspace.open(home)
    found = assess(workspace)
    _bring_page_into_line(workspace, found)
    health = list(map(_health, found))
    if not needs_a_person(found):
        health.insert(0, dict(zip(_COLUMNS, _WELL, strict=True)))
    if check:
        print_records(format, _COLUMNS, health)
        return needs_a_person(found)
    facts = _facts(workspace, found)
    if advice := pull_advice(workspace):
        facts.append(dict(zip(_COLUMNS, ("pretrained", "models", "absent", advice), strict=True)))
    # A person reads from the top. Programs find the rows that they know where they were.
    print_records(format, _COLUMNS, health + facts if format == "table" else facts + health)
    return 0


def _bring_page_into_line(workspace: Workspace, found: list[Finding]) -> None:
    if page_disagrees(workspace, found) and os.access(workspace.home, os.W_OK):
        from warehouse.history.page import write_history  # slow to import

        with suppress(OSError):  # a full disk
            write_history(workspace)


def _health(one: Finding) -> dict[str, str]:
    subject = f"{one.kind} {one.subject}".strip()
    return dict(zip(_COLUMNS, ("health", subject, one.level, one.in_full), strict=True))


def _facts(workspace: Workspace, found: list[Finding]) -> list[dict[str, str]]:
    with open_published(workspace) as connection:
        facts = rows(connection, sql("status"))
    lost = {one.subject for one in found if one.kind == "champion_lost"}
    for fact in facts:
        running = (fact["section"], fact["state"]) == ("run", "running")
        if running and not is_alive(workspace, fact["subject"]):
            fact.update(state="crashed")
        if fact["section"] == "champion" and fact["subject"] in lost:
            fact.update(detail="It cannot serve: its files are damaged or gone.")
    released = {fact["subject"] for fact in facts if fact["section"] == "champion"}
    records = Records(workspace)
    return [_unreleased(records, system) for system in SYSTEMS if system not in released] + facts


def _unreleased(records: Records, system: str) -> dict[str, str]:
    state, detail = "none", "Nothing is released."
    if baseline := serving_baseline(records, system):
        state = baseline.id + " (pinned)" * Releases(records, system).standing().pinned
        detail = "No model is released, so the baseline serves."
    return {"section": "champion", "subject": system, "state": state, "detail": detail}
