"""Brings a briefing up to date with the corrections: their states, and the reports that stand."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property
from zoneinfo import ZoneInfo

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing.contents import Briefing, Contents, Correction, Corrections, Item, Key
from sitrep.briefing.desk import checked
from sitrep.data.corrections import WAITING
from sitrep.facts.report import Report
from sitrep.reading.assembly import TableKey
from sitrep.writer.readout import read_out
from warehouse.datasets.correction_ledger import Ledger, Row, key_of
from warehouse.datasets.corrections import has_changed
from warehouse.intake.screening import INCOMPLETE
from warehouse.models.serving import ServingChecker
from warehouse.store.engine import over_records

_MOST_LISTED = 500
_MOST_RECEIVED = 20_000
_INCOMPLETE = """
SELECT DISTINCT source, exercise_id, report_id FROM quarantine
WHERE kind = 'logs' AND NOT file_refused
"""


def table_name(key: Key) -> str:
    """How the record of a briefing lists its tables."""
    return fingerprint(*key)[:12]


class Corrector:
    """Call `refresh` after adding to the ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._zone = ZoneInfo(ledger.records.workspace.settings.briefing.timezone)
        self._checked: dict[tuple[object, ...], Item] = {}
        self._checker_for = cache(
            lambda author: (
                ServingChecker.of(ledger.records, "writer").load()
                if author == "writer"
                else ledger.checker
            )
        )
        self.refresh()

    def refresh(self) -> None:
        self.rows = {row["correction_id"]: row for row in self.ledger.rows()}
        self._by_table: dict[Key, list[Row]] = defaultdict(list)
        for row in self.rows.values():
            if row["draft"] is not None:
                self._by_table[key_of(row)].append(row)

    def digest(self, tables: Collection[str]) -> str:
        """Changes when a correction of one of these tables does. Empty if there is none."""
        own = (rows for key, rows in self._by_table.items() if table_name(key) in tables)
        states = sorted((row["correction_id"], row["status"]) for rows in own for row in rows)
        return fingerprint(states) if states else ""

    def applied(self, briefing: Briefing, is_latest: bool) -> tuple[Briefing, set[str]]:
        """With the files that it now quotes. The latest page lists all that waits or is news, and
        an earlier one keeps to its own reports and to what it listed."""
        items = tuple(map(self._current, briefing.contents.items))
        own = {item.key for item in items}
        before = {one.correction_id for one in briefing.corrections.entries if one.is_listed}
        news = [
            row
            for name, row in reversed(self.rows.items())
            if (is_latest or name in before or key_of(row) in own)
            and (row["status"] in WAITING or self._is_news(row, briefing.since))
        ]
        news.sort(key=lambda row: row["status"] not in WAITING)
        listed = {row["correction_id"]: row for row in news[:_MOST_LISTED]}
        others = {key_of(row) for row in listed.values() if row["draft"] is not None} - own
        earlier = {item.key: item for item in map(self._item, sorted(others))}
        shown = {item.key: item for item in items if item.key in self._by_table} | earlier
        rows = [
            row
            for name, row in self.rows.items()
            if name in listed or (row["draft"] is not None and key_of(row) in shown)
        ]
        entries = (self._entry(r, shown.get(key_of(r)), r["correction_id"] in listed) for r in rows)
        corrections = Corrections(
            tuple(entries), tuple(earlier.values()), self._received(), len(news) - len(listed)
        )
        files = {file for row in rows for file in row["files"]}
        files |= {file for key in shown for file in self.ledger.files_of(TableKey(*key))}
        contents = _with_items(briefing.contents, items)
        return replace(briefing, contents=contents, corrections=corrections), files

    def _is_news(self, row: Row, since: int) -> bool:
        recorded = self.ledger.recorded.get(row["correction_id"])
        return not recorded or recorded["seq"] > since or has_changed(row, recorded)

    def _received(self) -> dict[str, str]:
        latest = list(self.rows.values())[-_MOST_RECEIVED:]
        decisions = {name: row["status"] for row in latest for name in row["decision_ids"]}
        return decisions | {row["correction_id"]: row["status"] for row in latest}

    def _current(self, item: Item) -> Item:
        if item.key not in self._by_table:
            return item
        key = TableKey(*item.key)
        standing = self.ledger.standing(key)
        if item.report.text in standing and item.author == "analyst":
            return item
        if not standing and item.author != "analyst":
            return item
        return replace(self._item(key, item), importance=item.importance)

    def _item(self, key: TableKey, was: Item | None = None) -> Item:
        """The table with what people wrote for it, or else with its latest draft."""
        table = was.table if was else self.ledger.tables[key]
        draft = self.ledger.drafts.get(key, {}).get("report", "")
        if standing := self.ledger.standing(key):
            item = Item(key.source, table, Report(standing[0]), "analyst")
            item = replace(item, draft=draft) if draft != standing[0] else item
        elif draft and draft != read_out(table).text:
            item = Item(key.source, table, Report(draft), "writer")
        else:
            item = Item(key.source, table, read_out(table), "read_out")
        item = self._judged(item)
        is_partial = INCOMPLETE in was.report.flags if was else key in self._incomplete
        return replace(item, report=item.report.flagged(INCOMPLETE)) if is_partial else item

    def _judged(self, item: Item) -> Item:
        name = item.key, item.table.rows, item.author, item.report.text, item.draft
        if name not in self._checked:
            self._checked[name] = checked(item, self._checker_for)
        return self._checked[name]

    @cached_property
    def _incomplete(self) -> set[Key]:
        with over_records(self.ledger.records.workspace) as connection:
            return set(connection.execute(_INCOMPLETE).fetchall())

    def _entry(self, row: Row, item: Item | None, is_listed: bool) -> Correction:
        report, is_placed = Report(row["correction"]), row["draft"] is not None
        if item and is_placed:
            report = self._judged(Item(item.source, item.table, report, "analyst")).report
        return Correction(
            row["correction_id"],
            key_of(row),
            row["status"],
            report,
            author=row["author"],
            written=self._local(row["written_at"]),
            other=self.rows.get(row["other_id"], {}).get("author", ""),
            decided_by=row["decided_by"],
            file=self.ledger.file_names.get(row["file_id"], ""),
            is_placed=is_placed,
            is_listed=is_listed,
        )

    def _local(self, time: str) -> str:
        try:
            return f"{datetime.fromisoformat(time).astimezone(self._zone):%m-%d %H:%M}"
        except (ValueError, OverflowError):
            return ""


def _with_items(contents: Contents, items: tuple[Item, ...]) -> Contents:
    """A summary stops quoting a report that a correction has put in doubt."""
    changed = {at for at, item in enumerate(items) if item is not contents.items[at]}
    if not changed:
        return contents

    def flagged(own: Iterable[Item], exercise_id: str) -> int:
        return sum(bool(one.concerns) for one in own if one.table.exercise_id == exercise_id)

    summaries = []
    for one in contents.summaries:
        doubted = tuple(at for at in one.chosen if at in changed and items[at].concerns)
        chosen = tuple(at for at in one.chosen if at not in doubted)
        count = flagged(items, one.exercise_id)
        summaries.append(
            replace(one, chosen=chosen, withheld=one.withheld + doubted, flagged=count)
        )
    return replace(contents, items=items, summaries=tuple(summaries))
