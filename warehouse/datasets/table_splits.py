"""Gives each table of a newly ingested file its split, once and for good."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from schemas import lake
from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.splitting import PARTS, place_groups, quotas, shares
from warehouse.intake.lake import FOREBEARS, TABLES
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.engine import Connection, connect, rows, scan, sql
from warehouse.store.records import Records, naming_damage

Tally = list[dict[str, Any]]
Exercise = tuple[str, str]
_PAST_EVERY_LOT = np.iinfo(np.int64).max
_BATCH = 1 << 18


@dataclass(frozen=True)
class Splitting:
    new: int
    warnings: tuple[str, ...] = ()


def split_new_tables(records: Records) -> Splitting:
    """Use under the workspace's `lake` lock."""
    workspace = records.workspace
    with workspace.staging() as area, connect(area) as connection:
        with naming_damage(records.files("splits")):
            scan(connection, "stored", records.sources("splits"), RECORDS["splits"])
            done = {
                row["file_id"] for row in rows(connection, "SELECT DISTINCT file_id FROM stored")
            }
        catalogue = Catalogue(records)
        pending = [v for v in catalogue.live("logs") if v.tables and v.file_id not in done]
        if not pending:
            return Splitting(0)
        paths = [folder_of(workspace, "logs", v.file_id) / TABLES for v in pending]
        with naming_damage(paths):
            scan(connection, "arriving", paths, lake.TABLES)
            forebears = filter(Path.exists, (path.with_name(FOREBEARS) for path in paths))
            scan(connection, "forebears", forebears, lake.FOREBEARS)
            connection.register("moved", _moved(catalogue, pending))
            connection.execute(sql("split_inputs"))
        plan = _Plan(rows(connection, "FROM held"), rows(connection, "FROM wanted"))
        warnings = plan.place_exercises(workspace.settings.split.min_exercises)
        connection.register("whole_exercises", plan.whole_exercises())
        connection.register("cuts", plan.cuts(connection))
        batches = connection.sql(sql("split_outputs")).to_arrow_reader(_BATCH)
        records.append_batches("splits", map(pa.table, batches))
    return Splitting(sum(row["n"] for row in plan.wanted), warnings)


def _moved(catalogue: Catalogue, pending: list[FileVersion]) -> pa.Table:
    """Earlier versions of files that now belong to another source, with that source."""
    sources = {version.rank: version.source for version in pending}
    moved = [
        {"file_id": version.file_id, "source": sources[version.rank]}
        for version in catalogue.versions
        if sources.get(version.rank, version.source) != version.source
    ]
    return pa.Table.from_pylist(moved, pa.schema({"file_id": pa.string(), "source": pa.string()}))


class _Plan:
    """`held` and `wanted` count stored and new tables by exercise, type and the split given."""

    def __init__(self, held: Tally, wanted: Tally) -> None:
        self.wanted = wanted
        self._held = held
        given: Counter[str] = Counter()
        for row in held + wanted:
            given[row["given"]] += row["n"]
        self._cut_dev = not given["dev"] and given["train"] > given[""]
        self._counts: dict[str, dict[str, list[float]]] = defaultdict(
            lambda: defaultdict(lambda: [0.0] * len(PARTS))
        )
        self._parts: dict[Exercise, dict[str, str]] = defaultdict(dict)
        for row in sorted(held, key=lambda row: (row["n"], row["part"])):
            self._count(row, row["part"])
            if row["whole"]:
                self._parts[_exercise(row)][row["given"]] = row["part"]

    def _count(self, row: dict[str, Any], part: str) -> None:
        self._counts[row["given"]][row["report_type"]][PARTS.index(part)] += row["n"]

    def place_exercises(self, fewest: int) -> tuple[str, ...]:
        """Choose a part for each exercise that stays whole, and warn of sources with too few."""
        exercises = {_exercise(row) for row in self._held + self.wanted if row["exercise_id"]}
        in_source = Counter(source for source, _ in exercises)
        scattered = {_exercise(row) for row in self._held if not row["whole"]}
        whole = {e for e in exercises - scattered if in_source[e[0]] >= fewest or e in self._parts}
        # Named splits go first: the rest of their exercise then joins them.
        for given in ("train", "dev", "test", ""):
            self._place([r for r in self.wanted if r["given"] == given and _exercise(r) in whole])
        few = {row["source"] for row in self.wanted if row["exercise_id"] and not row["given"]}
        return tuple(
            f"Source {source} has {in_source[source]} exercises, fewer than {fewest}, so its "
            "tables are split one by one. Scores may flatter, as test and train share exercises."
            for source in sorted(few)
            if in_source[source] < fewest
        )

    def _place(self, wanted: Tally) -> None:
        if not wanted:
            return
        given = wanted[0]["given"]
        target = shares(given, self._cut_dev)
        new: dict[Exercise, Tally] = defaultdict(list)
        for row in wanted:
            parts = self._parts[_exercise(row)]
            allowed = [part for part in parts.values() if target[PARTS.index(part)]]
            if given in parts or allowed:
                self._count(row, parts.get(given) or parts.setdefault(given, allowed[0]))
            else:
                new[_exercise(row)].append(row)
        if not new:
            return
        order = sorted(new, key=fingerprint)
        groups = [{row["report_type"]: row["n"] for row in new[name]} for name in order]
        for name, part in zip(
            order, place_groups(self._counts[given], groups, target), strict=True
        ):
            self._parts[name][given] = PARTS[part]
            for row in new[name]:
                self._count(row, PARTS[part])

    def whole_exercises(self) -> pa.Table:
        names = ("source", "exercise_id", "given", "part")
        placed = [(*name, *item) for name, parts in self._parts.items() for item in parts.items()]
        schema = pa.schema([(name, pa.string()) for name in names])
        return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in placed], schema)

    def cuts(self, connection: Connection) -> pa.Table:
        """For tables split one by one: the lots at which dev, gate and audit begin."""
        strata = sorted({(row["report_type"], row["given"]) for row in self.wanted})
        keys = {
            "report_type": pa.array([stratum[0] for stratum in strata], pa.string()),
            "given": pa.array([stratum[1] for stratum in strata], pa.string()),
        }
        connection.register(
            "strata", pa.table(keys | {"stratum": np.arange(len(strata), dtype="i4")})
        )
        drawn = connection.execute(sql("split_lots")).fetchnumpy()
        starts = np.zeros((len(strata), len(PARTS) - 1), dtype=np.int64)
        for index, (report_type, given) in enumerate(strata):
            lots = np.unique(drawn["lot"][drawn["stratum"] == index])
            if len(lots):
                target = shares(given, self._cut_dev)
                counts = quotas(self._counts[given][report_type], len(lots), target)
                starts[index] = np.append(lots, _PAST_EVERY_LOT)[np.cumsum(counts)[:-1]]
        return pa.table(keys | {f"{p}_from": starts[:, i] for i, p in enumerate(PARTS[1:])})


def _exercise(row: dict[str, Any]) -> Exercise:
    return row["source"], row["exercise_id"]
