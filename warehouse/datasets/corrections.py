"""Analysts' corrections: reports that came for tables which sitrep had drafted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import pyarrow as pa

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.checker.checker import Checker
from sitrep.interface.errors import InputError
from sitrep.reading.assembly import TableKey
from warehouse.intake.report_matching import match_reports
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.models.serving import ServingChecker
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import over_records, rows, sql
from warehouse.store.records import Records

Row = dict[str, Any]


def screen_corrections(records: Records) -> list[Row]:
    """Judge the corrections in new files of reports. Use under the `lake` lock, after splitting."""
    catalogue = Catalogue(records)
    pending = [v.file_id for v in catalogue.live("reports")]
    pending = [file_id for file_id in pending if not records.has("corrections", file_id)]
    found = list(_judged(records, catalogue, pending)) if pending else []
    for file_id in pending:
        own = [row for row in found if row["file_id"] == file_id]
        table = pa.Table.from_pylist(own, RECORDS["corrections"])
        records.append_batches("corrections", [table], key=file_id)
    return found


def _judged(records: Records, catalogue: Catalogue, file_ids: list[str]) -> Iterator[Row]:
    workspace, seen = records.workspace, standing_corrections(records)
    with over_records(workspace) as connection:
        offered = match_reports(workspace, catalogue, connection).offered
        new = [(key, own) for key, own in offered if own.file_id in file_ids]
        connection.register("labelled", keys_table({key for key, _ in new}))
        located = {at.key: at for at in map(Located.of, rows(connection, sql("labelled_tables")))}
        drafts = defaultdict(list)
        for draft in rows(connection, sql("drafts_of_labelled")):
            drafts[TableKey(*(draft[field] for field in TableKey._fields))].append(draft)
    tables = load_tables(workspace, catalogue, (at for at in located.values() if at.key in drafts))
    checker = ServingChecker.of(records).load() if tables else Checker()
    for key, own in new:
        earlier = [draft for draft in drafts.get(key, ()) if draft["seq"] < own.since]
        for text in own.texts if earlier and key in tables else ():
            name = fingerprint(key, text)[:10]
            # A new champion drafts again, maybe while the analyst is at work on the old draft.
            draft = max(earlier[::-1], key=lambda d: SequenceMatcher(a=d["report"], b=text).ratio())
            flags = checker.check(text, tables[key]).flags
            reason = " ".join(flag.message for flag in flags if flag.doubts_a_statement)
            verdict = {"status": "held" if reason else "taken", "reason": reason}
            yield {
                **key._asdict(),
                "correction_id": name,
                "file_id": own.file_id,
                "files": sorted({own.file_id, *located[key].files}),
                "model_id": draft["model_id"],
                "draft": draft["report"],
                "correction": text,
                **{column: seen.get(name, verdict)[column] for column in verdict},
            }


def standing_corrections(records: Records) -> dict[str, Row]:
    return {row["correction_id"]: row for row in records.read("corrections")}


def decide(records: Records, names: Sequence[str], status: str) -> None:
    """A person's word on held corrections."""
    standing = standing_corrections(records)
    for name in names:
        if name not in standing:
            raise InputError(f"There is no correction {name}. `sitrep review` lists the held ones.")
    records.append("corrections", [standing[name] | {"status": status} for name in names])
