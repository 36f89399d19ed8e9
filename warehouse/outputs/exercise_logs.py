"""Reads all the rows of some exercises from the lake, each once, as their tables have them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas import lake
from sitrep.briefing.overview.figures import FILE, LINE
from sitrep.briefing.overview.log import Coded, groups
from sitrep.reading.kinds import LOGS
from warehouse.intake.lake import ROWS
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.records import Records, naming_damage

MOST_BYTES = 500 << 20  # of cells, for one source

_KEPT = ("exercise_id", "report_id", "report_type", "report")
_NUMBER = "sitrep_number"  # the file's place among those that are read


@dataclass(frozen=True)
class ExerciseLog:
    """It `is_cut` if older rows were past the limit."""

    exercise_id: str
    rows: pa.Table
    fields: list[str]
    files: list[FileVersion]
    is_cut: bool


def exercise_logs(
    records: Records, source: str, exercises: Collection[str], only: Sequence[str] = ()
) -> Iterator[ExerciseLog]:
    """Rows with no exercise are taken from the files in `only`, if any are named."""
    holding = _exercises_by_file(records, source, exercises)
    for file_id in holding.keys() - set(only) if only else ():
        holding[file_id].discard("")
    versions = [one for one in Catalogue(records).live("logs") if holding.get(one.file_id)]
    parts, cut, room = list[pa.Table](), set[str](), MOST_BYTES
    for number, version in reversed(list(enumerate(versions))):
        for part in _newest_first(records, version, number, holding[version.file_id]):
            if room < 0:
                cut |= holding[version.file_id]
                break
            parts.append(part)
            room -= part.nbytes
    if not parts:
        return
    rows = pa.concat_tables(parts[::-1], promote_options="default")
    del parts
    fields = [name for name in rows.column_names if name not in (*_KEPT, LINE, _NUMBER)]
    rows = pa.table(
        {n: rows[n].fill_null("") if n in fields else rows[n] for n in rows.column_names}
    )
    names = pa.array([PurePosixPath(one.path).name for one in versions])
    rows = rows.append_column(FILE, pa.DictionaryArray.from_arrays(rows[_NUMBER].to_numpy(), names))
    rows = _each_once(rows, fields)
    coded = Coded.of(rows["exercise_id"])
    for own in groups(coded.codes, np.arange(len(rows))):
        name = coded.text(coded.codes[own[0]]) or ""
        is_run = own[-1] - own[0] == len(own) - 1
        taken = rows.slice(own[0], len(own)) if is_run else rows.take(own)
        files = [one for one in versions if name in holding[one.file_id]]
        yield ExerciseLog(name, taken, fields, files, name in cut)


def _exercises_by_file(
    records: Records, source: str, exercises: Collection[str]
) -> dict[str, set[str]]:
    wanted = (pc.field("source") == source) & pc.field("exercise_id").isin(list(exercises))
    holding, columns = defaultdict(set), ["file_id", "exercise_id"]
    for batch in records.dataset("splits").to_batches(columns=columns, filter=wanted):
        for row in pa.table(batch).group_by(columns).aggregate([]).to_pylist():
            holding[row["file_id"]].add(row["exercise_id"])
    return holding


def _newest_first(
    records: Records, version: FileVersion, number: int, exercises: set[str]
) -> Iterator[pa.Table]:
    path = folder_of(records.workspace, version.kind, version.file_id) / ROWS
    with naming_damage([path]):
        file = pq.ParquetFile(path, page_checksum_verification=True)
        unwanted = {*lake.PROVENANCE.names, *LOGS.columns} - {*_KEPT, LINE}
        names = [name for name in file.schema_arrow.names if name not in unwanted]
        for group in reversed(range(file.num_row_groups)):
            rows = file.read_row_group(group, names)
            rows = rows.filter(pc.is_in(rows["exercise_id"], pa.array(exercises, pa.string())))
            if len(rows):
                yield rows.append_column(
                    _NUMBER, pa.repeat(pa.scalar(number, pa.int32()), len(rows))
                )


def _each_once(rows: pa.Table, fields: Sequence[str]) -> pa.Table:
    """As `Assembly` does, but at once: a row with no cells only carries a report, as does one that
    repeats another's under a different report; and overlapping files give their rows once."""
    is_kept = np.zeros(len(rows), bool)
    for field in fields:
        is_kept |= pc.binary_length(rows[field]).to_numpy() > 0
    frame = pd.DataFrame(
        {name: Coded.of(rows[name]).codes for name in ("exercise_id", "report_id", "report")}
    ).assign(file=rows[_NUMBER].to_numpy())
    table = ["exercise_id", "report_id"]
    by_table = frame.groupby(table)
    is_shared = by_table["file"].transform("min") < by_table["file"].transform("max")
    is_reported = by_table["report"].transform("max") >= 0
    frame = frame[is_kept & (is_shared | is_reported)]
    if len(frame):
        own = frame.index.to_numpy()
        cells = pd.DataFrame({at: Coded.of(rows[f]).codes[own] for at, f in enumerate(fields)})
        frame = frame.assign(cells=cells.groupby(list(cells.columns)).ngroup().to_numpy())
        in_file = frame.assign(report=frame["report"].where(frame["report"] >= 0))
        alike = in_file.groupby([*table, "cells", "file"])
        frame = frame.assign(copy=alike.cumcount())
        frame = frame[(frame["copy"] == 0) | (alike["report"].transform("nunique") < 2)]
        is_kept[own] = False
        is_kept[frame.drop_duplicates([*table, "cells", "copy"]).index] = True
    return rows if is_kept.all() else rows.filter(pa.array(is_kept))
