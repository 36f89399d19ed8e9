"""Reads the kinds other than logs and reports back from the lake, example by example."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pyarrow.parquet as pq

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.reading.kinds import KINDS
from warehouse.intake.lake import ROWS
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.records import naming_damage
from warehouse.store.workspace import Workspace

Cells = Mapping[str, str]


@dataclass
class Text:
    """One example as one file gives it. Its rows are alternatives."""

    kind: str
    key: str
    file_id: str
    rows: list[Cells] = field(default_factory=list)

    @property
    def example_id(self) -> str:
        name = KINDS[self.kind].shown_as
        return self.rows[0][name] if name else self.key

    @property
    def group(self) -> str:
        cell = self.rows[0][column := KINDS[self.kind].kept_with]
        return (cell if column == "doc_id" else fingerprint(cell)) or self.key

    @property
    def given(self) -> str:
        return self.rows[0].get("split", "")

    def column(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row[name] for row in self.rows))


def texts_of(workspace: Workspace, version: FileVersion) -> Iterator[Text]:
    path = folder_of(workspace, version.kind, version.file_id) / ROWS
    with naming_damage([path]):
        rows = pq.read_table(path, page_checksum_verification=True, partitioning=None).to_pylist()
    found: dict[str, Text] = {}
    for row in rows:
        key = fingerprint([row[c] for c in KINDS[version.kind].identity], row.get("split"))
        found.setdefault(key, Text(version.kind, key, version.file_id)).rows.append(row)
    return iter(found.values())


def live_texts(workspace: Workspace, catalogue: Catalogue, kind: str) -> list[Text]:
    """Where several files give an example, the one that came or changed last counts."""
    versions = sorted(catalogue.live(kind), key=lambda version: version.seq)
    return list({t.key: t for version in versions for t in texts_of(workspace, version)}.values())
