"""Reads tables back from the lake."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas import lake
from sitrep.data.table import Table
from sitrep.reading.assembly import Assembly, Row, TableKey, as_rows
from sitrep.reading.kinds import LOGS
from warehouse.intake.lake import MOMENTS, ROWS, joined_key
from warehouse.store.catalogue import SHEET, Catalogue, FileVersion, folder_of
from warehouse.store.records import naming_damage
from warehouse.store.workspace import Workspace


@dataclass(frozen=True)
class Located:
    """A table's identity, and the live files that hold rows of it."""

    key: TableKey
    files: Sequence[str]

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Located":
        return cls(TableKey(*(row[name] for name in TableKey._fields)), row["files"])


def keys_table(keys: Iterable[TableKey]) -> pa.Table:
    schema = pa.schema([(name, pa.string()) for name in TableKey._fields])
    return pa.Table.from_pylist([key._asdict() for key in keys], schema)


def load_tables(
    workspace: Workspace, catalogue: Catalogue, wanted: Iterable[Located]
) -> dict[TableKey, Table]:
    keys = defaultdict(list)
    for table in wanted:
        for file_id in table.files:
            keys[file_id].append(table.key)
    ranks = {version.file_id: version.rank for version in catalogue.versions}
    assembly = Assembly()
    for version in catalogue.live("logs"):
        if version.file_id in keys:
            assembly.add_file(_rows(workspace, version, keys_table(keys[version.file_id]), ranks))
    return assembly.tables()


def _rows(
    workspace: Workspace, version: FileVersion, keys: pa.Table, ranks: Mapping[str, int]
) -> Iterator[Row]:
    def place(line: int, origin: str) -> tuple[int, int]:
        """A mended row goes back to where it stood."""
        file_id, _, old_line = origin.partition(SHEET)[0].partition(":")
        mended = file_id in ranks and old_line.isdecimal()
        return (ranks[file_id], int(old_line)) if mended else (version.rank, line)

    wanted = joined_key(keys["exercise_id"], keys["report_id"])
    path = folder_of(workspace, version.kind, version.file_id) / ROWS
    timed = [beside] if (beside := path.with_name(MOMENTS)).exists() else []
    with naming_damage([path, *timed]):
        moments = pq.ParquetFile(timed[0]) if timed else None
        file = pq.ParquetFile(path, page_checksum_verification=True)
        own = {*lake.PROVENANCE.names, *LOGS.columns}
        fields = [name for name in file.schema_arrow.names if name not in own]
        for group in range(file.num_row_groups):
            ids = file.read_row_group(group, ["exercise_id", "report_id"])
            keep = pc.is_in(joined_key(*ids.columns), wanted)
            if pc.any(keep).as_py():
                batch = file.read_row_group(group).filter(keep)
                places = map(place, batch[lake.LINE].to_pylist(), batch[lake.ORIGIN].to_pylist())
                times = moments and moments.read_row_group(group)["moment"].filter(keep).to_numpy()
                yield from as_rows(batch, version.source, fields, places, times)
