"""The records: what happened, as append-only Parquet files."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import DamagedError
from warehouse.store.workspace import Workspace, place

_ROW_GROUP = 1 << 18
_FILES_IN_PACK, _LARGEST_PACK = 64, 16 << 20
_LARGEST_REMEMBERED = 2 << 20


@dataclass(frozen=True)
class Records:
    """A file is named `SEQ-KEY.parquet`. Giving a key makes an append happen only once."""

    workspace: Workspace
    run_id: str | None = None

    def files(self, name: str) -> list[Path]:
        return sorted((self.workspace.records / name).glob("*.parquet"), key=lambda p: p.name)

    def has(self, name: str, key: str) -> bool:
        return any((self.workspace.records / name).glob(f"*-{key}*.parquet"))

    def dataset(self, name: str) -> ds.Dataset:
        return dataset(self.sources(name), RECORDS[name])

    def sources(self, name: str, files: Sequence[Path] | None = None) -> list[Path]:
        """Files to read the record from: its own, or the packs that stand for them."""
        batches = self._packs(name, self.files(name) if files is None else files)
        return [path for pack, own in batches for path in ([pack] if pack.exists() else own)]

    def pack(self) -> None:
        """Opening a file costs a millisecond, and years leave tens of thousands. So runs of small
        files get a merged copy. It is only a cache, and is never needed."""
        for name in RECORDS:
            for pack, own in self._packs(name, self.files(name)):
                due = len(own) == _FILES_IN_PACK and not pack.exists()
                if due and sum(path.stat().st_size for path in own) < _LARGEST_PACK:
                    with naming_damage(own):
                        self._write(name, [dataset(own, RECORDS[name]).to_table()], pack)

    def _packs(self, name: str, files: Sequence[Path]) -> Iterator[tuple[Path, Sequence[Path]]]:
        for start in range(0, len(files), _FILES_IN_PACK):
            own = files[start : start + _FILES_IN_PACK]
            label = fingerprint([path.name for path in own])
            yield self.workspace.scratch / "packs" / name / f"{label}.parquet", own

    def read(self, name: str, **equal: object) -> list[dict[str, Any]]:
        """The rows whose columns have these values, oldest first."""
        condition = pc.scalar(True)
        for column, value in equal.items():
            condition &= pc.field(column) == value
        with naming_damage(sources := self.sources(name)):
            stats = [path.stat() for path in sources]
            if sum(one.st_size for one in stats) > _LARGEST_REMEMBERED:
                whole = dataset(sources, RECORDS[name])
            else:
                stamps = tuple((one.st_ino, one.st_size, one.st_ctime_ns) for one in stats)
                whole = ds.dataset(_whole(name, tuple(sources), stamps))
            return whole.to_table(filter=condition).to_pylist()

    def append(self, name: str, rows: Sequence[Mapping[str, Any]], key: str | None = None) -> None:
        if rows:
            self.append_batches(name, [pa.Table.from_pylist(list(rows), RECORDS[name])], key)

    def append_batches(
        self, name: str, batches: Iterable[pa.Table], key: str | None = None
    ) -> None:
        """Batches hold any of the record's columns. They appear together or not at all."""
        if key and self.has(name, key):
            return
        last = max((int(path.name.split("-")[0]) for path in self.files(name)[-1:]), default=0)
        seq = max(time.time_ns() // 1000, last + 1)
        stamp = {"seq": seq, "recorded_at": datetime.now(UTC), "run_id": self.run_id}
        stamped = (_stamped(batch, RECORDS[name], stamp) for batch in batches)
        stem = f"{seq:018}-{key or uuid.uuid4().hex[:8]}"
        self._write(name, stamped, self.workspace.records / name / f"{stem}.parquet")

    def erase(self, name: str, column: str, file_ids: Sequence[str]) -> None:
        """Remove the rows that came from these files. Only `retract` may do this."""
        self.workspace.remove(self.workspace.scratch / "packs" / name)
        wanted = pa.array(file_ids, pa.string())
        for path in self.files(name):
            cells = pq.read_table(path, columns=[column])[column]
            if not _among(cells, wanted).true_count:
                continue
            batches = pq.ParquetFile(path).iter_batches()
            kept = (batch.filter(pc.invert(_among(batch[column], wanted))) for batch in batches)
            self._replace(name, kept, path)

    def rewrite(self, name: str, change: Callable[[pa.Table], pa.Table], since: int) -> None:
        """Change the files from the `seq` `since` on. Only `retract` may do this.

        `change` gives the same table back where it has nothing to do.
        """
        for path in self.files(name):
            if int(path.name.split("-")[0]) >= since:
                with naming_damage([path]):
                    table = dataset([path], RECORDS[name]).to_table()
                if (changed := change(table)) is not table:
                    self.workspace.remove(self.workspace.scratch / "packs" / name)
                    self._replace(name, [changed], path)

    def _replace(self, name: str, batches: Iterable[pa.Table], path: Path) -> None:
        self._write(name, batches, path)
        # Without its key, the same rows can be recorded again if the file is taken back.
        place(path, path.with_name(f"{path.name.split('-')[0]}-{uuid.uuid4().hex[:8]}.parquet"))

    def _write(self, name: str, batches: Iterable[pa.Table], target: Path) -> None:
        with self.workspace.staging() as area:
            with pq.ParquetWriter(area / "file", RECORDS[name]) as writer:
                for batch in batches:
                    writer.write(batch, row_group_size=_ROW_GROUP)
            place(area / "file", target)


@lru_cache(maxsize=16)
def _whole(name: str, paths: tuple[Path, ...], stamps: object) -> pa.Table:
    """A night asks for the same small records hundreds of times. `stamps` tell of a rewrite."""
    return dataset(paths, RECORDS[name]).to_table().combine_chunks()


def dataset(paths: Iterable[Path], schema: pa.Schema) -> ds.Dataset:
    """Files as one table. A column that a file lacks is null, so old files need no migration."""
    return ds.dataset([str(path) for path in paths], schema=schema, format="parquet")


@contextmanager
def naming_damage(paths: Iterable[Path]) -> Iterator[None]:
    """If reading fails because one of these Parquet files is damaged, say which."""
    try:
        yield
    except (pa.ArrowException, OSError, duckdb.Error) as error:
        for path in paths:
            try:
                for _ in pq.ParquetFile(path, page_checksum_verification=True).iter_batches():
                    pass
            except (pa.ArrowException, OSError):
                message = f"{path} is missing or damaged. Restore it from a copy of the workspace."
                raise DamagedError(message) from error
        raise


def _stamped(batch: pa.Table, schema: pa.Schema, stamp: Mapping[str, Any]) -> pa.Table:
    columns = [
        batch[field.name].cast(field.type)
        if field.name in batch.column_names and field.name not in stamp
        else pa.repeat(pa.scalar(stamp.get(field.name), field.type), len(batch))
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def _among(cells: pa.Array, wanted: pa.Array) -> pa.BooleanArray:
    """Whether each cell, or any item of a cell that is a list, is in `wanted`."""
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if not pa.types.is_list(cells.type):
        return pc.is_in(cells, wanted)
    rows = pc.list_parent_indices(cells).filter(pc.is_in(pc.list_flatten(cells), wanted))
    return pc.is_in(pa.array(range(len(cells)), rows.type), rows)
