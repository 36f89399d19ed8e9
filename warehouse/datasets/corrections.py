"""Keeps the record of analysts' corrections, and takes a person's decisions on them."""

from collections.abc import Sequence

import pyarrow as pa

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.corrections import UNPLACED
from sitrep.interface.errors import InputError
from warehouse.datasets.correction_ledger import Ledger, Row
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records

_WITHDRAWN = "withdrawn"  # no live file gives it any more


def screen_corrections(records: Records) -> list[Row]:
    """Record what has become of each correction, and return those that are new.

    Use under the `lake` lock, after splitting.
    """
    versions = [v for v in Catalogue(records).versions if v.kind in ("logs", "reports")]
    if not any(version.kind == "reports" for version in versions):
        return []
    earlier = records.files("corrections")
    state = fingerprint([v.seq for v in versions], [p.name for p in records.files("splits")[-1:]])
    if earlier and state in earlier[-1].name:
        return []
    ledger = Ledger(records)
    now = {row["correction_id"]: row for row in ledger.rows()}
    before = {name: row for name, row in ledger.recorded.items() if row["status"] != _WITHDRAWN}
    changed = [row for name, row in now.items() if has_changed(row, before.get(name))]
    gone = (row for name, row in before.items() if name not in now)
    changed += [row | {"status": _WITHDRAWN, "decision": None} for row in gone]
    table = pa.Table.from_pylist(changed, RECORDS["corrections"])
    records.append_batches("corrections", [table], key=f"states{len(earlier)}x{state}")
    return [row for name, row in now.items() if name not in before]


def has_changed(row: Row, recorded: Row | None) -> bool:
    return not recorded or any(
        (value or None) != (recorded[column] or None)
        for column, value in row.items()
        if column != "doubt"
    )


def standing_corrections(records: Records) -> dict[str, Row]:
    """Each correction's latest row, in the order of their arrival."""
    latest = {row["correction_id"]: row for row in records.read("corrections")}
    return {name: row for name, row in latest.items() if row["status"] != _WITHDRAWN}


def decide(records: Records, names: Sequence[str], status: str, author: str = "") -> None:
    """A person's word on corrections: `accepted` or `refused`. Use under the `lake` lock."""
    screen_corrections(records)
    standing = standing_corrections(records)
    for name in names:
        if name not in standing:
            raise InputError(f"There is no correction {name}. `sitrep review` lists them.")
        if status == "accepted" and (
            standing[name]["status"] in UNPLACED or standing[name]["draft"] is None
        ):
            raise InputError(f"{name} cannot be accepted. {standing[name]['reason']}")
    word = {"decision": "accept" if status == "accepted" else "refuse", "decided_by": author}
    records.append("corrections", [standing[name] | word | {"status": status} for name in names])
    screen_corrections(records)
