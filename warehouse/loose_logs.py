"""Reads logs into tables without storing them, by the same rules as ingest."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from schemas.settings import Settings
from sitrep.assembly import Assembly, Row, TableKey
from sitrep.errors import InputError
from sitrep.reading.files import find_files
from sitrep.reading.kinds import LOGS
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import read
from sitrep.table import Table
from warehouse.screening import screen
from warehouse.tables import as_rows

MAX_ROWS = 1_000_000  # the tables are held in memory; `ingest` streams and has no such limit


@dataclass(frozen=True)
class LooseLogs:
    """`problems` names each row that was left out; `incomplete`, tables known to lack one."""

    tables: dict[TableKey, Table]
    incomplete: set[TableKey]
    problems: list[str]


def read_logs(
    paths: Sequence[Path], settings: Settings, source_name: str | None = None
) -> LooseLogs:
    assembly, incomplete, problems = Assembly(), set(), []
    types: dict[TableKey, str] = {}
    count = 0
    if not (files := find_files(paths)):
        raise InputError(f"There is no file in {', '.join(map(str, paths))}.")
    for rank, path in enumerate(files):
        name, source = settings.source_for(path, source_name)
        reading = read(path, LOGS, source)
        rows: list[Row] = []
        for part in screen(reading):
            if (count := count + len(part.rows) + len(part.bad)) > MAX_ROWS:
                raise InputError(f"{path}: more than {MAX_ROWS:,} rows. Use `sitrep ingest`.")
            places = ((rank, line) for line in part.lines.tolist())
            rows += as_rows(part.rows, name, reading.layout.fields, places)
            for bad in part.bad:
                problems.append(f"{path}, line {bad.line}: {bad.reason}")
                incomplete.add(TableKey(name, bad.exercise_id or "", bad.report_id or ""))
        for row in rows:
            if types.setdefault(row.key, row.report_type) != row.report_type:
                raise InputError(
                    f"{path}, line {row.place[1]}: {row.key.report_id} is both {types[row.key]} "
                    f"and {row.report_type}. Ids may restart only with an exercise_id."
                )
        assembly.add_file(rows)
    tables = assembly.tables()
    if not tables:
        raise InputError(
            f"No row could be used. {problems[0] if problems else 'None has a field'}."
        )
    for key, table in tables.items():
        if len(table.rows) > MAX_TABLE_ROWS:
            raise InputError(f"The table {key.report_id} has more than {MAX_TABLE_ROWS:,} rows.")
    return LooseLogs(tables, incomplete, problems)
