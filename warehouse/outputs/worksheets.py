"""Spreadsheets for people to fill in and send back: quarantined rows, and tables with no report."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.spreadsheet import write_sheet
from sitrep.reading.assembly import TableKey
from sitrep.reading.kinds import ORIGIN, RESERVED_PREFIX
from sitrep.writer.readout import read_out
from warehouse.outputs.drafts import current_drafts, due_tables
from warehouse.store.catalogue import SHEET
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.workspace import Workspace

_SHOWN = ("sitrep_type", "sitrep_table", "sitrep_draft")


def _mark(contents: object) -> str:
    return SHEET + fingerprint(contents)[:8]


def export_quarantine(workspace: Workspace, folder: Path, suffix: str) -> Iterator[Path]:
    """A sheet for each file with quarantined rows, under that file's own column names."""
    with over_records(workspace) as connection:
        found = rows(connection, sql("rows_to_mend"))
    for file_id, group in groupby(found, key=lambda row: row["file_id"]):
        bad = list(group)
        header = bad[0]["header"]
        kept = [place for place, name in enumerate(header) if not name.startswith(RESERVED_PREFIX)]
        sheet, mark = [], _mark([file_id, *(row["line"] for row in bad)])
        for row in bad:
            cells, surplus = row["cells"] + [""] * len(header), row["cells"][len(header) :]
            note = f"line {row['line']}: {row['reason']}"
            note += f" (further cells: {', '.join(surplus)})" if surplus else ""
            sheet.append(
                [*(cells[place] for place in kept), f"{file_id}:{row['line']}{mark}", note]
            )
        name = f"mend-{Path(bad[0]['file']).name.split('.')[0]}-{mark[1:]}{suffix}"
        path = folder / bad[0]["kind"] / name
        write_sheet(path, [*(header[place] for place in kept), ORIGIN, "sitrep_note"], sheet)
        yield path


def export_awaiting(workspace: Workspace, path: Path, most: int) -> tuple[int, int]:
    """A sheet of kind `reports`, with `report` empty. Returns how many tables are in it and not."""
    # No model has this name, so every table without a report is due.
    awaiting, more = due_tables(workspace, "analyst", most)
    # Shuffled, so that whatever part gets written up covers train, dev and test.
    awaiting.sort(key=lambda one: fingerprint(one.located.key))
    wanted = {one.located.key for one in awaiting}
    drafts = {
        key: draft["report"]
        for draft in current_drafts(workspace)
        if (key := (draft["source"], draft["exercise_id"], draft["report_id"])) in wanted
    }
    mark = _mark(sorted(wanted))
    sheet = (
        [*key, table.report_type, read_out(table).text, drafts.get(key), "", mark]
        for key, table in ((one.located.key, one.table) for one in awaiting)
    )
    write_sheet(path, (*TableKey._fields, *_SHOWN, "report", ORIGIN), sheet)
    return len(awaiting), more
