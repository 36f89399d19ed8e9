"""The verdicts on the reports that people wrote, and on the editor's, as records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.facts.report import Report
from sitrep.interface.progress import in_chunks
from sitrep.reading.assembly import TableKey
from warehouse.datasets.corpus import lake_state
from warehouse.intake.report_matching import match_reports
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.models.serving import ServingChecker
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.records import Records


@dataclass(frozen=True)
class Checked:
    """`contradicted` are the ids of the reports that their tables contradict."""

    reports: int
    contradicted: list[str]


def check_given_reports(records: Records) -> Checked | None:
    """Judge people's reports, held corrections too. None if nothing has changed since the last
    time. Use under the `lake` lock, with everything settled."""
    catalogue, serving = Catalogue(records), ServingChecker.of(records)
    key = fingerprint(serving.id, lake_state(records, catalogue, ("logs", "reports")))
    earlier = [path.name for path in records.files("checks") if "-given" in path.name]
    if earlier and key in earlier[-1]:
        return None
    judged = list(_judged(records, catalogue, serving))
    record_checks(records, judged, f"given{len(earlier)}x{key}")
    false = (
        row for row in judged if any(s["verdict"] == "contradicted" for s in row["statements"])
    )
    return Checked(len(judged), [row["report_id"] for row in false])


def _judged(
    records: Records, catalogue: Catalogue, serving: ServingChecker
) -> Iterator[dict[str, Any]]:
    with over_records(records.workspace) as connection:
        offered = match_reports(records.workspace, catalogue, connection).offered
        connection.register("labelled", keys_table({key for key, _ in offered}))
        found = rows(connection, sql("labelled_tables")) if offered else []
    located = {at.key: at for at in map(Located.of, found)}
    tables, checker = load_tables(records.workspace, catalogue, located.values()), serving.load()
    for chunk in in_chunks([one for one in offered if one[0] in tables], "Checking reports"):
        for key, own in chunk:
            sheet, files = checker.sheet(tables[key]), {own.file_id, *located[key].files}
            for text in own.texts:
                yield check_row(key, "analyst", checker.checked(Report(text), sheet), files)


def check_row(key: TableKey, author: str, report: Report, files: Iterable[str]) -> dict[str, Any]:
    statements = list(map(vars, report.statements))
    own = {
        "author": author,
        "report": report.text,
        "files": sorted(files),
        "statements": statements,
    }
    return (
        key._asdict()
        | own
        | {"check_id": fingerprint(key, author, report.text), "digest": fingerprint(own)}
    )


def record_checks(records: Records, judged: list[dict[str, Any]], key: str | None = None) -> None:
    """Only verdicts that differ from the recorded ones are added."""
    known = records.dataset("checks").to_table(columns=["seq", "check_id", "digest"]).sort_by("seq")
    latest = dict(zip(known["check_id"].to_pylist(), known["digest"].to_pylist(), strict=True))
    new = [row for row in judged if latest.get(row["check_id"]) != row["digest"]]
    if new or key:
        records.append_batches("checks", [pa.Table.from_pylist(new, RECORDS["checks"])], key=key)
