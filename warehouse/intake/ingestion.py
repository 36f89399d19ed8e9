"""Decides what each offered file means for the lake, and commits it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import checksum, seal
from sitrep.interface.errors import InputError
from sitrep.reading.files import still_growing
from sitrep.reading.naming import legible
from sitrep.reading.reader import EDITION, Layout, Reading, read
from warehouse.intake import editions
from warehouse.intake.advice import advice_on
from warehouse.intake.arrivals import Identified, Offer, identify
from warehouse.intake.document_names import DocumentNames
from warehouse.intake.lake import Staged, shared_tables, stage
from warehouse.intake.screening import BadRow
from warehouse.store.catalogue import Catalogue, FileVersion, folder_of, name_of
from warehouse.store.records import Records
from warehouse.store.workspace import place

_KEPT_OF_REFUSED = 10_000  # a refused file is still the user's, so a sample of its faults will do

Result = Literal[
    "ingested", "unchanged", "duplicate", "growing", "retracted", "unreadable", "too many bad rows"
]


@dataclass(frozen=True)
class Receipt:
    """`news` is false where the same thing was said of the same file before.

    `lost` counts the tables or reports that only the file's earlier version had.
    """

    file: str
    result: Result
    message: str = ""
    news: bool = True
    source: str = ""
    rows: int = 0
    tables: int = 0
    quarantined: int = 0
    blank: int = 0
    first_bad: tuple[BadRow, ...] = ()
    layout: Layout | None = None
    lost: int = 0
    file_id: str = ""
    advice: str = ""
    warnings: tuple[str, ...] = ()
    """Values that were lost or are in doubt, and what a mended reader changed."""

    @property
    def has_remarks(self) -> bool:
        return bool(self.lost or self.advice or self.warnings)

    @property
    def refused(self) -> bool:
        return self.result in ("unreadable", "too many bad rows")

    @property
    def summary(self) -> str:
        if self.result != "ingested":
            return f"{self.file}: {self.result}. {self.message}".strip()
        said = f"{self.file}: {self.rows} rows, {self.quarantined} quarantined."
        if self.first_bad:
            said += f" Line {self.first_bad[0].line}: {self.first_bad[0].reason.rstrip('.')}."
        return " ".join(filter(None, (said, self.message, self.advice)))


class Intake:
    """Use under the workspace's `lake` lock. A dry run reads everything and stores nothing."""

    def __init__(self, records: Records, dry_run: bool = False) -> None:
        self._records, self._workspace, self._dry_run = records, records.workspace, dry_run
        self._settings = self._workspace.settings
        self._catalogue = Catalogue(records)
        self._changing: set[str] = set()
        self._names = DocumentNames(self._catalogue)

    def __call__(self, offers: Sequence[Offer]) -> Iterator[Receipt]:
        files = [self._identify(offer) for offer in offers]
        live = self._catalogue.live_by_name()
        for file in files:
            if isinstance(file, Identified):
                before = live.get((file.version.kind, file.version.name))
                if before and before.file_id != file.version.file_id:
                    self._changing.add(before.file_id)
        for file in files:
            if isinstance(file, Receipt):
                yield file
            else:
                yield replace(self._take(file), file_id=file.version.file_id)

    def _identify(self, offer: Offer) -> Identified | Receipt:
        name = name_of(self._workspace, offer.path)
        if still_growing(offer.path, self._settings.ingest.settle_seconds):
            return Receipt(
                name, "growing", "It is still being written, and waits for the next run."
            )
        try:
            return self._by_edition(identify(self._workspace, self._catalogue, offer, self._names))
        except (PermissionError, FileNotFoundError) as error:
            return Receipt(name, "unreadable", f"It cannot be opened: {error.strerror}.")

    def _by_edition(self, file: Identified) -> Identified:
        """The file under the id that the lake has it by, unless it is now read differently."""
        held = replace(
            file.version, file_id=editions.held_id(self._catalogue, file.version.file_id)
        )
        if not editions.is_outdated(self._workspace, held):
            return replace(file, version=held)
        version = replace(held, file_id=editions.renewed_id(file.version.file_id))
        renewed = replace(file, version=version, former_id=held.file_id)
        with self._workspace.staging() as area, suppress(InputError):
            if not self._changes(renewed, self._stage(renewed, area)[1]):
                if not self._dry_run:
                    editions.confirm(self._workspace, held)
                return replace(file, version=held)
        return renewed

    def _changes(self, file: Identified, staged: Staged) -> str:
        former = folder_of(self._workspace, file.version.kind, file.former_id)
        return editions.changes(former, staged.folder, file.version.source)

    def _take(self, file: Identified) -> Receipt:
        version, catalogue = file.version, self._catalogue
        if self._dry_run:
            return self._read(file)
        if not file.offer.explicit and version.sha256 in (v.sha256 for v in catalogue.retracted()):
            message = "It was retracted. Remove it, or name it to `sitrep ingest` to take it back."
            return Receipt(version.name, "retracted", message, news=False)
        latest = catalogue.latest(version.kind, version.name)
        if (
            latest
            and latest.file_id == version.file_id
            and latest.status in ("ingested", "corrected")
        ):
            return Receipt(version.name, "unchanged", news=False)
        twin = next((v for v in catalogue.live() if v.file_id == version.file_id), None)
        if twin is None:
            return self._read(file)
        message = f"Its content is in the lake already, from {twin.name}."
        catalogue.add(
            replace(twin, name=version.name, named_source=version.named_source, message=message)
        )
        if not (self._workspace.home / twin.path).exists():
            catalogue.add(replace(twin, status="renamed", message=f"Now {version.name}."))
        return Receipt(version.name, "duplicate", message)

    def _stage(self, file: Identified, area: Path) -> tuple[Reading, Staged]:
        version, leaving = file.version, {*self._changing, file.former_id}
        others = [
            folder_of(self._workspace, held.kind, held.file_id)
            for held in self._catalogue.live("logs")
            if held.tables and held.source == version.source and held.file_id not in leaving
        ]
        mended = editions.mended_lines(self._catalogue, version) if file.former_id else ()
        reading = read(file.offer.path, file.offer.kind, file.source, file.folder)
        return reading, stage(reading, version.file_id, version.source, area, others, mended)

    def _read(self, file: Identified) -> Receipt:
        version, path = file.version, file.offer.path
        with self._workspace.staging() as area:
            try:
                reading, staged = self._stage(file, area)
            except InputError as error:
                message = str(error).removeprefix(f"{legible(path)}: ")
                if file.former_id:
                    message += " Until then, what an earlier release read from it still counts."
                receipt = Receipt(version.name, "unreadable", message[:1].upper() + message[1:])
                return self._refuse(version, receipt, pa.table({"line": [1], "reason": [message]}))
            if not path.exists() or checksum(path) != version.sha256:
                return Receipt(version.name, "growing", "It changed while it was being read.")
            counts = {n: getattr(staged, n) for n in ("rows", "tables", "quarantined", "blank")}
            version = replace(version, header=reading.layout.header, **counts)
            receipt = Receipt(version.name, "ingested", source=version.source, **counts)
            receipt = replace(receipt, first_bad=tuple(staged.first_bad), layout=reading.layout)
            receipt = replace(receipt, advice=advice_on(reading, version.source, staged.rows))
            receipt = replace(receipt, warnings=tuple(staged.warnings))
            # Each correction stands alone, so a file that is cut short gives those that are whole.
            is_corrections = file.offer.kind.name == "reports" and "based_on" in version.header
            if not is_corrections and (complaint := self._too_bad(staged)):
                sample = next(pq.ParquetFile(staged.quarantine).iter_batches(_KEPT_OF_REFUSED))
                receipt = replace(receipt, result="too many bad rows", message=complaint)
                return self._refuse(version, receipt, pa.table(sample))
            if file.former_id and (changes := self._changes(file, staged)):
                said = f"this release reads it differently ({changes})"
                receipt = replace(receipt, warnings=(said, *receipt.warnings))
            return self._commit(version, receipt, staged)

    def _too_bad(self, staged: Staged) -> str | None:
        bad = staged.quarantined - (staged.no_records if staged.rows else 0)
        total, limit = staged.rows + bad, self._settings.ingest.max_bad_share
        if bad <= limit * total:
            return None
        first = staged.first_bad[0]
        return (
            f"{bad} of {total} rows are bad, more than ingest.max_bad_share "
            f"({limit:.0%}), so none is taken. Line {first.line}: {first.reason.rstrip('.')}."
        )

    def _refuse(self, version: FileVersion, receipt: Receipt, bad: pa.Table) -> Receipt:
        file_id = fingerprint(version.file_id, receipt.message)
        version = replace(version, status="refused", file_id=file_id, rows=0, tables=0)
        latest = self._catalogue.latest(version.kind, version.name)
        news = not (latest and latest.status == "refused" and latest.file_id == file_id)
        if news and not self._dry_run:
            self._records.append_batches("quarantine", [_of_file(bad, file_id)], key=file_id)
            self._catalogue.add(replace(version, message=receipt.message))
        return replace(receipt, news=news, rows=0, tables=0)

    def _commit(self, version: FileVersion, receipt: Receipt, staged: Staged) -> Receipt:
        live = self._catalogue.live_by_name()
        before, copies = live.pop((version.kind, version.name), None), []
        if before and before.file_id != version.file_id:
            kept, lost = self._overlap(before, version, staged)
            # A copy that is corrected corrects its original too, or their tables would hold both.
            copies = [v for v in live.values() if v.file_id == before.file_id and kept]
            receipt = replace(receipt, message=_superseding(before, lost), lost=lost)
        said = (f"{warning[:1].upper()}{warning[1:]}." for warning in receipt.warnings)
        receipt = replace(receipt, message=" ".join((receipt.message, *said)).strip())
        if self._dry_run:
            return receipt
        if staged.quarantined:
            batches = map(pa.table, pq.ParquetFile(staged.quarantine).iter_batches())
            bad = (_of_file(batch, version.file_id) for batch in batches)
            self._records.append_batches("quarantine", bad, key=version.file_id)
        fields = {report_type: sorted(names) for report_type, names in staged.fields.items()}
        seal(staged.folder, {"sha256": version.sha256, "fields": fields, "edition": EDITION})
        folder = folder_of(self._workspace, version.kind, version.file_id)
        if not folder.exists():
            place(staged.folder, folder)
        for copy in copies:
            self._catalogue.add(replace(copy, status="corrected", message=f"By {version.name}."))
        self._catalogue.add(replace(version, message=receipt.message, mends=tuple(staged.mends)))
        return receipt

    def _overlap(
        self, before: FileVersion, version: FileVersion, staged: Staged
    ) -> tuple[bool, int]:
        """Whether the new version is about the same tables, and how many of them it lacks."""
        if before.sha256 == version.sha256:
            return True, 0
        if not before.tables or not version.tables:
            return False, before.tables or max(0, before.rows - version.rows)
        shared = shared_tables(folder_of(self._workspace, before.kind, before.file_id), staged)
        return shared > 0, before.tables - shared


def _superseding(before: FileVersion, lost: int) -> str:
    said = f"It supersedes its earlier version of {before.rows} rows."
    if lost:
        what = "tables" if before.tables else "reports" if before.kind == "reports" else "rows"
        said += f" {lost} {what} of that version no longer count; to add data, use a new name."
    return said


def _of_file(bad: pa.Table, file_id: str) -> pa.Table:
    return bad.append_column("file_id", pa.repeat(file_id, len(bad)))
