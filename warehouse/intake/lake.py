"""Turns one input file into a staged lake folder, with its bad rows set aside."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas import lake
from schemas.records import RECORDS
from sitrep.reading.kinds import LOGS
from sitrep.reading.limits import MAX_TABLE_ROWS
from sitrep.reading.reader import Reading
from warehouse.intake.screening import BadRow, Check, Screened, screen
from warehouse.store.catalogue import SHEET
from warehouse.store.engine import connect, scan, sql

ROWS, TABLES = "rows.parquet", "tables.parquet"
MOMENTS, FOREBEARS = "moments.parquet", "forebears.parquet"
_SHOWN = 10


@dataclass
class Staged:
    """`folder` is ready for the lake. `fields` lists the filled fields of each report type."""

    folder: Path
    quarantine: Path
    rows: int = 0
    tables: int = 0
    quarantined: int = 0
    blank: int = 0
    no_records: int = 0
    """How many of the quarantined rows are totals, footnotes and the like."""
    warnings: list[str] = field(default_factory=list)
    first_bad: list[BadRow] = field(default_factory=list)
    mends: list[str] = field(default_factory=list)
    fields: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def stage(
    reading: Reading,
    file_id: str,
    source: str,
    area: Path,
    others: Sequence[Path],
    mended: Sequence[int] = (),
) -> Staged:
    """`others` are the lake folders whose tables this file may add rows to. The lines that are
    `mended` have come back in a sheet, and are left to that."""
    staged = _write_rows(reading, file_id, area, mended)
    if reading.kind is not LOGS:
        return staged
    if faults := _index_tables(staged, file_id, source, area, others):
        # Faults of a whole table show only at the file's end, and are rare: read it again.
        staged = _write_rows(reading, file_id, area, mended, lambda rows: _in_tables(rows, faults))
        _index_tables(staged, file_id, source, area, others)
    return staged


def shared_tables(folder: Path, staged: Staged) -> int:
    """How many tables of a lake folder the staged file has too."""
    with connect(staged.folder.parent) as connection:
        scan(connection, "held", [folder / TABLES], lake.TABLES)
        scan(connection, "arriving", [staged.folder / TABLES], lake.TABLES)
        query = "SELECT count(*) FROM held SEMI JOIN arriving USING (exercise_id, report_id)"
        return connection.execute(query).fetchall()[0][0]


def joined_key(exercise_ids: pa.Array, report_ids: pa.Array) -> pa.Array:
    """One text for a table's two ids, to look tables up by."""
    length = pc.cast(pc.binary_length(exercise_ids), pa.string())
    return pc.binary_join_element_wise(length, exercise_ids, report_ids, ":")


def _write_rows(
    reading: Reading, file_id: str, area: Path, mended: Sequence[int], further: Check | None = None
) -> Staged:
    staged = Staged(area / "version", area / "quarantine.parquet")
    staged.folder.mkdir(exist_ok=True)
    staged.warnings += reading.layout.warnings
    columns = [*reading.kind.columns, *reading.layout.fields]
    schema = pa.schema([*lake.PROVENANCE, *((name, pa.string()) for name in columns)])
    bad_schema = pa.schema(list(RECORDS["quarantine"])[-5:])
    with (
        pq.ParquetWriter(
            staged.folder / ROWS,
            schema,
            use_dictionary=[name for name in schema.names if name not in (lake.LINE, "report")],
            column_encoding={lake.LINE: "DELTA_BINARY_PACKED"},
            write_statistics=False,
            write_page_checksum=True,
        ) as rows,
        pq.ParquetWriter(staged.quarantine, bad_schema) as quarantine,
        pq.ParquetWriter(area / MOMENTS, lake.MOMENTS) as moments,
        ThreadPoolExecutor(1) as pool,
    ):
        written = pool.submit(lambda: None)
        for part in screen(reading, further):
            if mended:
                unmended = [row for row in part.bad if row.line not in mended]
                part = part.only(~np.isin(part.lines, mended), unmended)
            count = len(part.rows)
            origins = pa.repeat("", count) if part.origins is None else part.origins
            provenance = [pa.repeat(file_id, count), pa.array(part.lines), origins]
            table = pa.table([*provenance, *part.rows.select(columns).columns], schema=schema)
            written.result()  # one batch is written while the next is checked
            written = pool.submit(rows.write, table)
            if reading.is_grouped:
                times = np.full(count, np.nan) if part.moments is None else part.moments
                moments.write(pa.table([part.lines, times], schema=lake.MOMENTS))
            if part.bad:
                quarantine.write(pa.Table.from_pylist(list(map(vars, part.bad)), bad_schema))
            _tally(staged, part, reading)
        written.result()
    if reading.is_grouped:
        (area / MOMENTS).replace(staged.folder / MOMENTS)
    return staged


def _tally(staged: Staged, part: Screened, reading: Reading) -> None:
    staged.rows += len(part.rows)
    staged.quarantined += len(part.bad)
    staged.blank += part.blank
    staged.no_records += sum(row.no_record for row in part.bad)
    staged.warnings += part.warnings[: _SHOWN - len(staged.warnings)]
    if part.bad:
        shown = sorted(staged.first_bad + part.bad, key=lambda row: row.no_record)
        staged.first_bad = shown[:_SHOWN]
    if part.origins is not None:
        staged.mends += filter(None, (at.partition(SHEET)[0] for at in part.origins.to_pylist()))
    if reading.kind is LOGS and len(part.rows):
        types = part.rows["report_type"].combine_chunks().dictionary_encode()
        names, numbers = types.dictionary.to_pylist(), types.indices.to_numpy()
        for name in names:
            staged.fields.setdefault(name, set())
        for name in reading.layout.fields:
            if not all(name in staged.fields[report_type] for report_type in names):
                filled = pc.binary_length(part.rows[name]).to_numpy() > 0
                for number in np.flatnonzero(np.bincount(numbers[filled])):
                    staged.fields[names[number]].add(name)


def _index_tables(
    staged: Staged, file_id: str, source: str, area: Path, others: Sequence[Path]
) -> pa.Table:
    """Write the list of the file's tables, and return those that are faulty."""
    if not staged.rows:
        return pa.table({})
    with connect(area) as connection:
        scan(connection, "staged", [staged.folder / ROWS], lake.PROVENANCE)
        connection.register("type_names", pa.table({"name": list(staged.fields)}))
        connection.execute("SET VARIABLE max_rows = ?", [MAX_TABLE_ROWS])
        connection.execute(sql("index_tables"))
        connection.execute(
            "COPY (SELECT $file_id AS file_id, $source AS source, * FROM indexed) TO $path",
            {"file_id": file_id, "source": source, "path": str(staged.folder / TABLES)},
        )
        staged.tables = pq.read_metadata(staged.folder / TABLES).num_rows
        scan(connection, "arriving", [staged.folder / TABLES], lake.TABLES)
        scan(connection, "held", (folder / TABLES for folder in others), lake.TABLES)
        return connection.sql(sql("faulty_tables")).to_arrow_table()


def _in_tables(rows: pa.Table, faults: pa.Table) -> dict[int, str]:
    faulty = joined_key(faults["exercise_id"], faults["report_id"])
    found = pc.index_in(joined_key(rows["exercise_id"], rows["report_id"]), faulty)
    reasons = faults["fault"].take(found.drop_null()).to_pylist()
    return dict(zip(np.flatnonzero(found.is_valid()).tolist(), reasons, strict=True))
