"""What is different about the logs that came since the last look."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from schemas import lake
from sitrep.artifacts.manifest import read_manifest
from sitrep.data.table import Table
from sitrep.reading.assembly import TableKey
from warehouse.intake.lake import TABLES
from warehouse.intake.tables import Located, load_tables
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.records import Records, dataset

_SAMPLE = 2000
_STRANGE = {
    "unknown_tokens": "of the new tables' tokens are unknown to the champion",
    "over_long_tables": "of the new tables are too long for the champion",
}


@dataclass(frozen=True)
class Drift:
    kind: str
    subject: str | None
    value: float | None
    message: str


class Arrivals:
    """Logs by the look that first saw them: tonight's, the last ones before, and all earlier."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._catalogue = Catalogue(records)
        gone = {version.file_id for version in self._catalogue.retracted()}
        firsts: dict[str, FileVersion] = {}
        for version in self._catalogue.versions:
            if (version.kind, version.status) == (
                "logs",
                "ingested",
            ) and version.file_id not in gone:
                firsts.setdefault(version.file_id, version)
        looks = sorted({0, *(row["seen_until"] for row in records.read("drift"))})
        live = {version.file_id for version in self._catalogue.live()}
        self.fresh = [v for v in firsts.values() if v.seq > looks[-1] and v.file_id in live]
        self._earlier = [v for v in firsts.values() if v.seq <= looks[-1]]
        self._previous = [v for v in self._earlier if v.seq > looks[-2]] if len(looks) > 1 else []
        self._seen_until = max([looks[-1], *(version.seq for version in self.fresh)])

    def changes(self) -> Iterator[Drift]:
        if not self.fresh:
            last = datetime.fromtimestamp(self._seen_until / 1e6, UTC)
            days = max(0, (datetime.now(UTC) - last).days) if self._seen_until else None
            since = "No log has come yet." if days is None else f"The last came on {last:%Y-%m-%d}."
            yield Drift("no_fresh_data", None, days, f"There is no new log. {since}")
        if not self.fresh or not self._earlier:
            return
        now, before, ever = map(self._fields, (self.fresh, self._previous, self._earlier))
        for name in sorted(now.keys() - ever.keys()):
            yield Drift("new_type", name, None, f"The report type {name} is new.")
        for name in sorted(before.keys() - now.keys()):
            yield Drift("vanished_type", name, None, f"The new logs have no {name}; the last had.")
        for name in sorted(now.keys() & ever.keys()):
            for field in sorted(now[name] - ever[name]):
                yield Drift(
                    "new_field", f"{name}.{field}", None, f"{name} has a new field, {field}."
                )
            for field in sorted(before.get(name, set()) - now[name]):
                yield Drift("vanished_field", f"{name}.{field}", None, f"{name} has lost {field}.")

    def sample(self) -> list[Table]:
        """Some tables of each fresh file."""
        workspace = self._records.workspace
        located = []
        for version in self.fresh:
            if version.tables:
                path = folder_of(workspace, "logs", version.file_id) / TABLES
                count = max(1, _SAMPLE // len(self.fresh))
                keys = dataset([path], lake.TABLES).head(count, columns=list(TableKey._fields))
                located += [Located(TableKey(**key), [version.file_id]) for key in keys.to_pylist()]
        return list(load_tables(workspace, self._catalogue, located).values())

    def record(self, found: Iterable[Drift]) -> None:
        rows = list(found) or [Drift("none", None, None, "")]
        self._records.append(
            "drift", [vars(row) | {"seen_until": self._seen_until} for row in rows]
        )

    def _fields(self, versions: Iterable[FileVersion]) -> dict[str, set[str]]:
        fields = defaultdict(set)
        for version in versions:
            folder = folder_of(self._records.workspace, version.kind, version.file_id)
            for report_type, names in read_manifest(folder)["fields"].items():
                fields[report_type].update(names)
        return fields


def strangeness(system: str, shares: Mapping[str, float]) -> Iterator[Drift]:
    for kind, share in shares.items():
        if share:
            yield Drift(kind, system, 100 * share, f"{share:.2%} {_STRANGE[kind]}.")
