"""The steps from files to snapshots."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import cast

from sitrep.interface.errors import DamagedError
from sitrep.interface.progress import bar
from sitrep.training.systems import SYSTEMS
from tasks import notices
from tasks.step import step
from warehouse.datasets.admission import settle
from warehouse.datasets.snapshots import take_snapshot
from warehouse.intake.arrivals import Offer
from warehouse.intake.drift import Arrivals, Reader, strangeness
from warehouse.intake.ingestion import Intake, Receipt
from warehouse.store.releases import Releases
from warehouse.store.runs import Run

log = logging.getLogger(__name__)

_UNREMARKABLE = ("ingested", "unchanged", "duplicate")


@step
def ingest_files(run: Run, offers: Sequence[Offer]) -> list[Receipt]:
    """Read, validate and store each file. One that is refused does not stop the others."""
    receipts = []
    with run.workspace.lock("lake"), bar("Ingesting", len(offers), unit="file") as shown:
        for receipt in Intake(run.records)(offers):
            is_remarkable = receipt.quarantined or receipt.has_remarks
            if is_remarkable or receipt.result not in _UNREMARKABLE:
                log.warning("%s", receipt.summary)
            receipts.append(receipt)
            shown.update()
    results = Counter(receipt.result for receipt in receipts)
    summary = ", ".join(f"{count} {result}" for result, count in results.items())
    summary = f"Files: {summary}." if receipts else "There is no file."
    if news := [receipt for receipt in receipts if receipt.news]:
        rows, bad = sum(r.rows for r in news), sum(r.quarantined for r in news)
        summary += f" Rows: {rows} taken, {bad} quarantined."
        summary += "".join(f" {receipt.summary}" for receipt in news if receipt.has_remarks)
        notices.show_validation(news)
    run.step("ingest", "ran" if news else "skipped", summary)
    return receipts


@step
def split_tables(run: Run) -> None:
    with run.workspace.lock("lake"):
        settled = settle(run.records)
    counts = {"tables": settled.tables, "texts": settled.texts}
    if news := [f"{count} new {what}." for what, count in counts.items() if count]:
        run.step("split", "ran", " ".join((*news, *settled.warnings)))
    else:
        run.step("split", "skipped", "There is nothing new.")
    if settled.corrections:
        held = f" {settled.held} wait for `sitrep review`." if settled.held else ""
        run.step("corrections", "ran", f"{settled.corrections} drafts were corrected.{held}")


@step
def linearize_examples(run: Run, system: str, quiet: bool = False) -> str:
    """The id of a snapshot of the system's examples. `quiet` records the step only if it ran."""
    with run.workspace.lock("lake"):
        _settle_again(run, tuple(run.records.files("files")))
        snapshot, is_new = take_snapshot(run.workspace, system)
    sizes = ", ".join(f"{size} {part}" for part, size in snapshot.facts["size"].items())
    notes = list(snapshot.facts["notes"])
    if left_out := sum(snapshot.facts["left_out"].values()):
        notes.append(f"{left_out} test examples also stand in train and are not scored")
    reason = "; ".join((f"Examples: {sizes}", *notes))
    if (is_new or not quiet) and (notes or any(snapshot.facts["size"].values())):
        run.step("linearize", "ran" if is_new else "skipped", f"{reason}.", system)
    return snapshot.id


@lru_cache(maxsize=1)
def _settle_again(run: Run, files: tuple[Path, ...]) -> None:
    """Another run may have ingested since our split step. Then `files` has grown."""
    settle(run.records)


@step
def watch_drift(run: Run) -> None:
    with run.workspace.lock("lake"):
        arrivals = Arrivals(run.records)
        found = list(arrivals.changes())
        for name, entry in SYSTEMS.items():
            try:
                champion = Releases(run.records, name).champion() if arrivals.fresh else None
            except DamagedError:
                continue  # the steps that need the champion report this
            if champion and entry.problem(run.workspace.settings.metrics).kind == "logs":
                model = entry.system(run.workspace.settings.systems[name]).load(champion.folder)
                found += strangeness(name, cast(Reader, model), arrivals.sample())
        arrivals.record(found)
    run.step("drift", "ran", " ".join(drift.message for drift in found) or "Nothing has changed.")
