"""Reads logs into tables without storing them, by the same rules as ingest."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from schemas.settings import Settings
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from sitrep.reading.assembly import Assembly, Row, TableKey, as_rows
from sitrep.reading.files import find_files
from sitrep.reading.kinds import LOGS, REPORTS
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import read
from warehouse.intake.advice import advice_on
from warehouse.intake.screening import screen

MAX_ROWS = 1_000_000  # the tables are held in memory; `ingest` streams and has no such limit


@dataclass(frozen=True)
class LooseLogs:
    """`problems` names each row that was left out; `incomplete`, tables known to lack one."""

    tables: dict[TableKey, Table]
    incomplete: set[TableKey]
    problems: list[str]
    reports: dict[TableKey, list[str]] = field(default_factory=dict)
    advice: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Totals and footnotes that were set aside, and values that were lost."""


def read_logs(
    paths: Sequence[Path], settings: Settings, source_name: str | None = None, go_on: bool = False
) -> LooseLogs:
    """With `go_on`, a file or table that cannot be read is one of the problems, and no error."""
    assembly, incomplete, problems = Assembly(), set(), []
    types: dict[TableKey, str] = {}
    reports: dict[TableKey, list[str]] = {}
    refused: dict[TableKey, str] = {}
    notes: list[str] = []
    advice, count = [], 0
    if not (files := find_files(paths)):
        raise InputError(f"There is no file in {', '.join(map(str, paths))}.")
    for rank, path in enumerate(files):
        name, source = settings.source_for(path, source_name)
        rows: list[Row] = []
        try:
            reading = read(path, LOGS, source)
            notes += [f"{path}: {warning}." for warning in reading.layout.warnings]
            for part in screen(reading):
                if (count := count + len(part.rows) + len(part.bad)) > MAX_ROWS:
                    raise InputError(f"{path}: more than {MAX_ROWS:,} rows. Use `sitrep ingest`.")
                places = ((rank, line) for line in part.lines.tolist())
                rows += as_rows(part.rows, name, reading.layout.fields, places, part.moments)
                said = {f"line {bad.line}: {bad.reason}" for bad in part.bad}
                notes += [f"{path}, {warning}." for warning in part.warnings if warning not in said]
                for bad in part.bad:
                    if bad.no_record and f"line {bad.line}: {bad.reason}" not in part.warnings:
                        notes.append(f"{path}, line {bad.line} is set aside: {bad.reason}.")
                        continue
                    problems.append(f"{path}, line {bad.line}: {bad.reason}")
                    incomplete.add(TableKey(name, bad.exercise_id or "", bad.report_id or ""))
        except InputError as error:
            if not go_on or len(files) == 1 or count > MAX_ROWS:
                raise
            problems.append(str(error))
            continue
        for row in rows:
            if types.setdefault(row.key, row.report_type) != row.report_type:
                refused.setdefault(
                    row.key,
                    f"{path}, line {row.place[1]}: {row.key.report_id} is both {types[row.key]} "
                    f"and {row.report_type}. Ids may restart only with an exercise_id.",
                )
        reports |= _by_table((row.key, row.report) for row in rows)
        assembly.add_file(rows)
        advice += [f"{path}: {own}" for own in [advice_on(reading, name, len(rows))] if own]
    tables = assembly.tables()
    for key, table in tables.items():
        if len(table.rows) > MAX_TABLE_ROWS:
            refused[key] = f"The table {key.report_id} has more than {MAX_TABLE_ROWS:,} rows."
    if refused and not go_on:
        raise InputError(next(iter(refused.values())))
    problems += refused.values()
    problems += [
        f"The report {key.report_id} has no table."
        for key in reports
        if go_on and key not in tables
    ]
    tables = {key: table for key, table in tables.items() if key not in refused}
    if not tables:
        why = [*problems, *notes, "None has a field"][0]
        raise InputError(f"No row could be used. {why.rstrip('.')}.")
    return LooseLogs(tables, incomplete, problems, reports, advice, notes)


def with_listed_rows(logs: LooseLogs) -> LooseLogs:
    """A JSON record with a list of objects under `rows`, as the briefing's has, is that table."""
    tables = dict(logs.tables)
    for key, table in logs.tables.items():
        with suppress(ValueError):
            (listed,) = table.column("rows")
            rows = json.loads(listed, parse_float=str, parse_int=str)
            if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
                tables[key] = Table.from_rows(
                    rows, table.report_type, key.report_id, key.exercise_id
                )
    return replace(logs, tables=tables)


def _by_table(texts: Iterable[tuple[TableKey, str]]) -> dict[TableKey, list[str]]:
    found: dict[TableKey, dict[str, None]] = defaultdict(dict)
    for key, text in texts:
        if text:
            found[key][text] = None
    return {key: list(own) for key, own in found.items()}


def read_reports(
    path: Path, logs: LooseLogs, settings: Settings, source_name: str | None = None
) -> tuple[dict[TableKey, list[str]], list[str]]:
    """A file's reports for these tables, and why each of the others is left out."""
    keys = defaultdict(list)
    for key in logs.tables:
        keys[key.report_id].append(key)
    texts, problems = [], []
    for part in screen(read(path, REPORTS, settings.source_for(path, source_name)[1])):
        problems += [f"{path}, line {bad.line}: {bad.reason}" for bad in part.bad]
        for line, row in zip(part.lines.tolist(), part.rows.to_pylist(), strict=True):
            own = keys[row["report_id"]]
            own = [key for key in own if row.get("exercise_id") in (key.exercise_id, "", None)]
            if len(own) == 1:
                texts.append((own[0], row["report"]))
            else:
                why = "fits several tables, and needs an exercise_id" if own else "has no table"
                problems.append(f"{path}, line {line}: {row['report_id']} {why}.")
    return _by_table(texts), problems
