"""What has to happen to newly ingested files before anything learns from them."""

from dataclasses import dataclass
from pathlib import Path

from sitrep.data.corrections import WAITING
from sitrep.reading.files import find_files
from sitrep.reading.kinds import REPORTS
from warehouse.datasets.corrections import screen_corrections
from warehouse.datasets.table_splits import split_new_tables
from warehouse.datasets.text_splits import place_new_texts
from warehouse.intake.arrivals import Offer
from warehouse.intake.ingestion import Intake
from warehouse.store.catalogue import Catalogue, name_of
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

_LARGEST_SAVED = 5_000_000  # a larger file is an archive of reports, and can wait for the night


@dataclass(frozen=True)
class Settled:
    tables: int
    texts: int
    corrections: int
    held: int
    warnings: tuple[str, ...]


def waiting_corrections(workspace: Workspace, catalogue: Catalogue) -> list[Path]:
    """The files in the inbox that a page may have saved, in the order that a run takes them."""
    known, folder = {version.name for version in catalogue.versions}, workspace.inbox / REPORTS.name
    paths = find_files([folder]) if folder.is_dir() else []
    new = (p for p in paths if p.suffix == ".jsonl" and name_of(workspace, p) not in known)
    return [path for path in new if path.stat().st_size < _LARGEST_SAVED]


def take_waiting_corrections(records: Records) -> int:
    """How many files there were. Use under the workspace's `lake` lock."""
    paths = waiting_corrections(records.workspace, Catalogue(records))
    if receipts := list(Intake(records)([Offer(path, REPORTS) for path in paths])):
        settle(records)
    return len(receipts)


def settle(records: Records) -> Settled:
    """Split what is new, and screen corrections. Use under the workspace's `lake` lock."""
    tables, texts = split_new_tables(records), place_new_texts(records)
    corrections = screen_corrections(records)
    held = sum(row["status"] in WAITING for row in corrections)
    return Settled(tables.new, texts.new, len(corrections), held, tables.warnings + texts.warnings)
