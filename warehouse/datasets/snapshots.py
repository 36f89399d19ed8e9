"""A snapshot: one system's examples as the lake gave them at one moment, linearized and split."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from schemas.artifacts import EXAMPLES
from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.artifacts.manifest import verify
from sitrep.data.example import Example
from sitrep.data.splitting import PARTS
from sitrep.training.systems import Problem, entry
from warehouse.datasets.corpus import Corpus, lake_state, take_corpus
from warehouse.datasets.examples import LOADERS, Held, Lake
from warehouse.store.artifacts import Artifact
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

_FILE = "examples.parquet"


@dataclass(frozen=True)
class Snapshot:
    """Its facts give each part's `size`, its `content` fingerprint and its `left_out` count."""

    workspace: Workspace
    system: str
    id: str

    @property
    def artifact(self) -> Artifact:
        return Artifact(self.workspace, "snapshots", self.id)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.artifact.facts

    @cached_property
    def problem(self) -> Problem:
        return entry(self.system).problem(self.workspace.settings.metrics)

    @property
    def corpus(self) -> Corpus | None:
        """The documents that go with the examples, where the system reads any."""
        name = self.facts.get("corpus_id")
        return Corpus(self.workspace, name) if name else None

    def content(self, *parts: str) -> str:
        return fingerprint([self.facts["content"][part] for part in parts])

    def held(self, *parts: str) -> list[Held]:
        verify(self.artifact.folder)
        table = pq.read_table(self.artifact.folder / _FILE, filters=pc.field("part").isin(parts))
        parse = TypeAdapter[Any](self.problem.input_type).validate_json
        return [
            Held(
                Example(
                    parse(row["input"]),
                    tuple(row["references"]),
                    *map(row.get, ("example_id", "group_id", "slice")),
                ),
                row["part"],
                row["files"],
            )
            for row in table.to_pylist()
        ]

    def slices(self, *parts: str) -> list[str]:
        """The slice of each example."""
        wanted = pc.field("part").isin(parts)
        table = pq.read_table(self.artifact.folder / _FILE, columns=["slice"], filters=wanted)
        return table["slice"].to_pylist()

    def examples(self, part: str, only_slice: str | None = None) -> list[Example[Any]]:
        return [one.example for one in self.held(part) if only_slice in (None, one.example.slice)]


def take_snapshot(workspace: Workspace, system: str) -> tuple[Snapshot, bool]:
    """The snapshot, and whether it is new. Use under the `lake` lock, with everything settled."""
    lake = Lake(records := Records(workspace), Catalogue(records))
    loader = LOADERS[entry(system).problem(workspace.settings.metrics).kind]
    corpus = take_corpus(workspace) if entry(system).reads_documents else None
    state = lake_state(records, lake.catalogue, loader.kinds), corpus and corpus.id
    code = code_fingerprint(__name__), code_fingerprint(f"{entry(system).package}.problem")
    snapshot = Snapshot(workspace, system, fingerprint(system, state, code))
    if is_new := not snapshot.artifact.is_reusable():
        held = list(loader.load(lake))
        table, left_out = _without_repeats(_tabulated(held, snapshot.problem))
        with snapshot.artifact.create() as (folder, facts):
            pq.write_table(table, folder / _FILE)
            facts.update(_facts(table), system=system, left_out=left_out, notes=lake.notes)
            if corpus:
                _add_corpus(facts, corpus)
    return snapshot, is_new


def _add_corpus(facts: dict[str, Any], corpus: Corpus) -> None:
    """Scores depend on all that can be found, but new reports alone are no reason to train."""
    facts["corpus_id"] = corpus.id
    for part, content in facts["content"].items():
        seen = corpus.facts["documents" if part in ("train", "dev") else "content"]
        facts["content"][part] = fingerprint(content, seen)
    for name, files in (("learned_from", "document_files"), ("made_from", "made_from")):
        facts[name] = sorted({*facts[name], *corpus.facts[files]})


def _tabulated(held: list[Held], problem: Problem) -> pa.Table:
    dump = TypeAdapter[Any](problem.input_type).dump_json
    listed = [
        {
            "example_id": one.example.example_id,
            "group_id": one.example.group,
            "slice": one.example.slice,
            "part": one.part,
            "source": problem.describe(one.example.input),
            "input": dump(one.example.input).decode(),
            "references": one.example.references,
            "files": one.files,
        }
        for one in held
    ]
    return pa.Table.from_pylist(listed, EXAMPLES)


def _without_repeats(table: pa.Table) -> tuple[pa.Table, dict[str, int]]:
    """A test example that also stands in train would only measure memory."""
    trained = table.filter(pc.field("part") == "train")["source"].combine_chunks()
    repeated = pc.field("part").isin(["gate", "audit"]) & pc.field("source").isin(trained)
    parts = table.filter(repeated)["part"].to_pylist()
    return table.filter(~repeated), {part: parts.count(part) for part in PARTS}


def _facts(table: pa.Table) -> dict[str, Any]:
    parts = {part: table.filter(pc.field("part") == part) for part in PARTS}
    learned = pa.concat_tables([parts["train"], parts["dev"]])
    return {
        "size": {part: len(own) for part, own in parts.items()},
        "content": {
            part: fingerprint(own.select(["group_id", "source", "references"]).to_pydict())
            for part, own in parts.items()
        },
        "learned_from": sorted(pc.list_flatten(learned["files"]).unique().to_pylist()),
        "made_from": sorted(pc.list_flatten(table["files"]).unique().to_pylist()),
    }
