"""What a briefing's banner says: the workspace's health, and what is wrong with the new files."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from sitrep.briefing.contents import Notice
from warehouse.store.engine import Connection, rows, sql
from warehouse.store.health import Finding, findings_over_records
from warehouse.store.records import Records

# The page tells of files and corrections in its own, fuller lines.
_WARNINGS = ("failed", "stale")
_DATED = ("stale", "stopped", "stuck", "silent_feed")
_MOST_OF_A_KIND = 20


def gather_notices(records: Records, connection: Connection, since: int) -> list[Notice]:
    zone = ZoneInfo(records.workspace.settings.briefing.timezone)
    found = findings_over_records(records.workspace, connection)
    health = [_told(one, zone) for one in found if one.level == "problem" or one.kind in _WARNINGS]
    known = {(one.kind, one.subject) for one in health}
    own = [
        replace(Notice(**row), reports=tuple(map(tuple, row["reports"])))
        for row in rows(connection, sql("notices"), run_id=records.run_id or "", since=since)
        if (row["kind"], row["subject"]) not in known
    ]
    notices = list(health)
    for kind in dict.fromkeys(one.kind for one in own):
        same = [one for one in own if one.kind == kind]
        notices += same[:_MOST_OF_A_KIND]
        if more := len(same[_MOST_OF_A_KIND:]):
            notices.append(Notice("more_files", command="sitrep status", count=more))
    return notices


def _told(one: Finding, zone: ZoneInfo) -> Notice:
    is_dated = one.kind in _DATED and one.since
    subject = f"{one.since.astimezone(zone):%Y-%m-%d}" if is_dated and one.since else one.subject
    kind = "night_failed" if one.kind == "failed" and not subject else one.kind
    return Notice(kind, subject, one.detail or "", one.command or "", sentence=one.message)
