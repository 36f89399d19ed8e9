"""Matches the reports that people wrote to their tables."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from schemas import lake
from schemas.settings import DEFAULT_SOURCE
from sitrep.reading.assembly import TableKey
from sitrep.reading.kinds import CORRECTION_COLUMNS
from warehouse.intake.lake import ROWS
from warehouse.store.catalogue import Catalogue, folder_of
from warehouse.store.engine import Connection, rows, sql
from warehouse.store.records import dataset, naming_damage
from warehouse.store.workspace import Workspace

DECISIONS = ("accept", "refuse")
_VERSION_COLUMNS = ("file_id", "kind", "source", "rank", "seq")
_Candidates = dict[tuple[str, str], dict[TableKey, int]]
Line = dict[str, Any]  # a row of reports_given.sql


@dataclass
class References:
    """One file's reports for a table. They are alternatives."""

    file_id: str
    since: int = 0
    texts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Matched:
    """`offered` has what each file gives, whether it counts or not.

    `strays` counts reports with no table yet, and `ambiguous` those that fit several.
    """

    references: dict[TableKey, References]
    offered: list[tuple[TableKey, References]]
    strays: int
    ambiguous: int


def match_reports(workspace: Workspace, catalogue: Catalogue, connection: Connection) -> Matched:
    """`connection` is over the records. Of several files' reports, the latest file's count.

    A correction counts only while it is taken or accepted.
    """
    given = [row for row in reports_given(workspace, catalogue, connection) if not decides(row)]
    by_file: dict[TableKey, dict[str, References]] = defaultdict(dict)
    strays = ambiguous = 0
    for row, fitting in zip(given, tables_that_fit(connection, given), strict=True):
        strays += not fitting
        ambiguous += len(fitting) > 1
        if len(fitting) == 1:
            own = by_file[fitting[0]].setdefault(row["file_id"], References(row["file_id"]))
            own.since = max(own.since, row["since"])
            own.texts.append(row["report"])
    offered = [(key, own) for key, files in by_file.items() for own in files.values()]
    judged = connection.execute(sql("corrections_that_stand")).fetchall()
    stands = {tuple(row[:-1]): row[-1] for row in judged}
    logs = {row["file_id"] for row in given if row["kind"] == "logs"}

    def turn(item: tuple[TableKey, References]) -> tuple[bool, int]:
        """A person may accept a correction after a later file has come."""
        key, own = item
        return any(stands.get((*key, text)) for text in own.texts), own.since

    latest = {}
    for key, own in sorted(offered, key=turn):
        counted = (t for t in own.texts if own.file_id in logs or stands.get((*key, t), True))
        if texts := list(dict.fromkeys(counted)):
            latest[key] = replace(own, texts=texts)
    return Matched(latest, offered, strays, ambiguous)


def decides(line: Line) -> bool:
    """Whether it gives no report, but a person's decision on the correction that it follows."""
    return bool(line["correction_id"] and line["follows"]) and line["decision"] in DECISIONS


def tables_that_fit(connection: Connection, lines: list[Line]) -> list[list[TableKey]]:
    candidates = _candidates(connection, {r["report_id"] for r in lines if r["kind"] != "logs"})
    keys = (TableKey(row["source"], row["exercise_id"], row["report_id"]) for row in lines)
    return [
        [key] if row["kind"] == "logs" else _fitting(key, row["since"], candidates)
        for key, row in zip(keys, lines, strict=True)
    ]


def reports_given(workspace: Workspace, catalogue: Catalogue, connection: Connection) -> list[Line]:
    live = {v.file_id: v for v in catalogue.live() if v.kind in ("logs", "reports")}
    ranks = {version.rank for version in live.values()}
    gone = {version.file_id for version in catalogue.retracted()}
    versions = [
        version
        for version in catalogue.versions
        if version.status == "ingested" and version.rank in ranks and version.file_id not in gone
    ]
    if not versions:
        return []
    table = {name: [getattr(v, name) for v in versions] for name in _VERSION_COLUMNS}
    table["live"] = [v.file_id in live and live[v.file_id].rank == v.rank for v in versions]
    paths = sorted({folder_of(workspace, v.kind, v.file_id) / ROWS for v in versions})
    logs = [path for path in paths if path.parent.parent.name == "logs"]
    connection.register("versions", pa.table(table))
    connection.register("in_logs", dataset(logs, lake.REPORTS))
    more = ((name, pa.string()) for name in ("source", *CORRECTION_COLUMNS))
    apart = pa.schema([*lake.REPORTS, *more])
    connection.register("apart", dataset(set(paths) - set(logs), apart))
    connection.execute("CREATE OR REPLACE VIEW given AS FROM in_logs UNION ALL BY NAME FROM apart")
    with naming_damage(paths):
        return rows(connection, sql("reports_given"))


def _candidates(connection: Connection, report_ids: set[str]) -> _Candidates:
    """Tables by `(exercise or "", report_id)`, each with the time it came."""
    found: _Candidates = defaultdict(dict)
    if report_ids:
        connection.register("asked", pa.table({"report_id": list(report_ids)}))
        for *ids, rank in connection.execute(sql("tables_by_id")).fetchall():
            key = TableKey(*ids)
            found[key.exercise_id, key.report_id][key] = found["", key.report_id][key] = rank
    return found


def _fitting(key: TableKey, since: int, candidates: _Candidates) -> list[TableKey]:
    """A report may leave out its source and exercise where only one table has its id."""
    tables = candidates.get((key.exercise_id, key.report_id), {})
    if key in tables:
        return [key]
    fitting = [table for table in tables if key.source in (DEFAULT_SOURCE, table.source)]
    # An id that is used again later does not take the report away from its table.
    return [table for table in fitting if tables[table] <= since] or fitting
