"""What has to happen to newly ingested files before anything learns from them."""

from dataclasses import dataclass

from sitrep.data.corrections import WAITING
from warehouse.datasets.corrections import screen_corrections
from warehouse.datasets.table_splits import split_new_tables
from warehouse.datasets.text_splits import place_new_texts
from warehouse.store.records import Records


@dataclass(frozen=True)
class Settled:
    tables: int
    texts: int
    corrections: int
    held: int
    warnings: tuple[str, ...]


def settle(records: Records) -> Settled:
    """Split what is new, and screen corrections. Use under the workspace's `lake` lock."""
    tables, texts = split_new_tables(records), place_new_texts(records)
    corrections = screen_corrections(records)
    held = sum(row["status"] in WAITING for row in corrections)
    return Settled(tables.new, texts.new, len(corrections), held, tables.warnings + texts.warnings)
