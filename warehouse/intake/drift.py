"""What is different about the logs that came since the last look."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Protocol

from schemas import lake
from sitrep.artifacts.manifest import read_manifest
from sitrep.data.table import Table
from sitrep.reading.assembly import TableKey
from warehouse.intake.lake import TABLES
from warehouse.intake.tables import Located, load_tables
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of
from warehouse.store.records import Records, dataset

_SAMPLE = 2000
_MOST_TOKENS, _MOST_FILES = 8, 2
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
    files: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()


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
            yield _naming("new_type", name, f"The report type {name} is new", self._holders(name))
        for name in sorted(before.keys() - now.keys()):
            yield Drift("vanished_type", name, None, f"The new logs have no {name}; the last had.")
        for name in sorted(now.keys() & ever.keys()):
            for field in sorted(now[name] - ever[name]):
                said = f"{name} has a new field, {field}"
                yield _naming("new_field", f"{name}.{field}", said, self._holders(name, field))
            for field in sorted(before.get(name, set()) - now[name]):
                said = f"{name} has lost {field}"
                yield _naming("vanished_field", f"{name}.{field}", said, self._holders(name))

    def _holders(self, report_type: str, *fields: str) -> list[str]:
        """The fresh files that have this type, with these fields."""
        held = {version.name: self._fields([version]).get(report_type) for version in self.fresh}
        return [name for name, own in held.items() if own is not None and own.issuperset(fields)]

    def sample(self) -> dict[str, list[Table]]:
        """Some tables of each fresh file, by its name."""
        workspace, count = self._records.workspace, max(1, _SAMPLE // max(1, len(self.fresh)))
        located: dict[str, list[Located]] = {}
        for version in self.fresh:
            if version.tables:
                path = folder_of(workspace, "logs", version.file_id) / TABLES
                keys = dataset([path], lake.TABLES).head(count, columns=list(TableKey._fields))
                located[version.name] = [
                    Located(TableKey(**key), [version.file_id]) for key in keys.to_pylist()
                ]
        return {
            name: list(load_tables(workspace, self._catalogue, own).values())
            for name, own in located.items()
        }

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


class Reader(Protocol):
    """A model that reads tables."""

    def strangeness(self, inputs: Sequence[Table]) -> Mapping[str, float]: ...

    def unknown_words(self, inputs: Sequence[Table]) -> Counter[str]: ...


def strangeness(system: str, model: Reader, sample: Mapping[str, list[Table]]) -> Iterator[Drift]:
    everything = [table for tables in sample.values() for table in tables]
    shares = {kind: share for kind, share in model.strangeness(everything).items() if share}
    by_file = {name: model.strangeness(tables) for name, tables in sample.items() if shares}
    for kind, share in shares.items():
        files = sorted((-own[kind], name) for name, own in by_file.items() if own.get(kind))
        unknown = model.unknown_words(everything) if kind == "unknown_tokens" else Counter()
        tokens = tuple(word for word, _ in unknown.most_common(_MOST_TOKENS))
        said = f"{share:.2%} {_STRANGE[kind]}" + f", such as {', '.join(tokens)}" * bool(tokens)
        named = _naming(kind, system, said, [name for _, name in files])
        yield replace(named, value=100 * share, tokens=tokens)


def _naming(kind: str, subject: str, said: str, files: Sequence[str]) -> Drift:
    more = len(files) - _MOST_FILES
    where = ", ".join(files[:_MOST_FILES]) + f" and {more} more" * (more > 0)
    return Drift(kind, subject, None, f"{said} ({where})." if files else f"{said}.", tuple(files))
