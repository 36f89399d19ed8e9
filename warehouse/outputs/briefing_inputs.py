"""What a briefing is about: the new tables with their drafts, and what its banner has to say."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from sitrep.briefing.contents import Item, Notice
from sitrep.data.table import Table
from sitrep.facts.report import Flag, Report, Statement, Value
from sitrep.writer.linearize import linearize
from sitrep.writer.readout import read_out
from warehouse.intake.report_matching import References, match_reports
from warehouse.intake.screening import INCOMPLETE
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.outputs.briefing_notices import gather_notices
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.records import Records

_IN_FILES = (
    "SELECT source, exercise_id, report_id FROM record.splits WHERE list_contains($ids, file_id)"
)


@dataclass(frozen=True)
class News:
    """`files` are those that the drafts come from. `until` is how far the records were read."""

    drafts: list[Item]
    files: list[str]
    notices: tuple[Notice, ...]
    until: int


def gather_news(records: Records, since: int, file_ids: Sequence[str] = ()) -> News:
    """What is new after `since`, or else every table of these files. Use under the `lake` lock."""
    workspace, catalogue = records.workspace, Catalogue(records)
    settings = workspace.settings.briefing
    with over_records(workspace) as connection:
        reports = match_reports(workspace, catalogue, connection).references
        connection.register("labelled", keys_table(reports))
        query, given = (
            (_IN_FILES, {"ids": list(file_ids)})
            if file_ids
            else (sql("new_tables"), {"since": since})
        )
        connection.execute(f"CREATE TABLE wanted AS {query}", given)
        found = rows(connection, sql("tables_to_brief"), most=settings.max_reports)
        more = rows(connection, "SELECT count(*) AS n FROM wanted")[0]["n"] - settings.max_reports
        notices = gather_notices(records, connection, since)
    located = list(map(Located.of, found))
    tables = load_tables(workspace, catalogue, located)
    drafts = [
        _item(row, tables[at.key], reports.get(at.key))
        for at, row in zip(located, found, strict=True)
        if at.key in tables
    ]
    files = {file for at in located for file in at.files}
    files |= {reports[at.key].file_id for at in located if at.key in reports}
    notices += [Notice("overflow", count=more)] * (more > 0)
    read = ("files", "splits", "drafts", "corrections")
    latest = (path for name in read for path in records.files(name)[-1:])
    until = max((int(path.name.split("-")[0]) for path in latest), default=0)
    return News(drafts, sorted(files), tuple(notices), until)


def _item(row: dict[str, Any], table: Table, written: References | None) -> Item:
    is_drafted = row["model_id"] or row["written_by"] == "template"
    is_current = is_drafted and row["input_digest"] == sha256(linearize(table).encode()).hexdigest()
    if written:
        changed = is_current and row["report"] != written.texts[0]
        item = Item(row["source"], table, Report(written.texts[0]), "analyst")
        item = replace(item, draft=row["report"]) if changed else item
    elif is_current:
        values = tuple(Value(**value) for value in json.loads(row["values"]))
        flags = tuple(Flag(**flag) for flag in json.loads(row["flags"]))
        statements = tuple(Statement(**one) for one in row["statements"] or ())
        notes, written_by = tuple(row["notes"]), row["written_by"] or "model"
        report = Report(row["report"], values, flags, notes, statements, written_by)
        is_read_out = written_by != "template" and report.text == read_out(table).text
        item = Item(row["source"], table, report, "read_out" if is_read_out else "writer")
    else:
        item = Item(row["source"], table, read_out(table), "read_out")
    if row["incomplete"] and INCOMPLETE not in item.report.flags:
        item = replace(item, report=item.report.flagged(INCOMPLETE))
    return item
