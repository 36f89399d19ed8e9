from dataclasses import dataclass

import pytest

from sitrep.interface.errors import InputError
from sitrep.reading.kinds import LOGS
from sitrep.reading.reader import Layout, read
from sitrep.reading.source import Source


@dataclass(frozen=True)
class Result:
    layout: Layout
    rows: list
    lines: list
    rejected: list
    blank: int
    batches: list

    def __getitem__(self, name):
        return [row[name] for row in self.rows]

    @property
    def reasons(self):
        return {row.line: row.reason for row in self.rejected}


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Read a path whole, or else text or bytes that are first saved under `name`."""
    folder = tmp_path_factory.mktemp("logs")

    def load(content, name="log.csv", kind=LOGS, **settings):
        path = content
        if isinstance(content, str | bytes):
            path = folder / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        reading = read(path, kind, Source(**settings))
        batches = list(reading.batches())
        for batch in batches:
            assert batch.rows.schema == batches[0].rows.schema
            assert {str(kind) for kind in batch.rows.schema.types} == {"string"}
            assert not any(column.null_count for column in batch.rows.columns)
            assert len(batch.rows) == len(batch.raw) == len(batch.lines)
        return Result(
            reading.layout,
            [row for batch in batches for row in batch.rows.to_pylist()],
            [line for batch in batches for line in batch.lines.tolist()],
            [row for batch in batches for row in batch.rejected],
            sum(batch.blank for batch in batches),
            batches,
        )

    return load


@pytest.fixture(scope="session")
def refusal(load):
    """The message with which a file is refused."""

    def refusal(*args, **settings):
        with pytest.raises(InputError) as caught:
            load(*args, **settings)
        return str(caught.value)

    return refusal


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("sitrep.reading.grid.BLOCK_BYTES", 24)
