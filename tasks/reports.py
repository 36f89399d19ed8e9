"""The step that writes a report for each table that has none."""

from sitrep.progress import in_chunks
from sitrep.writer.writer import Writer
from tasks.step import step
from warehouse.drafts import due_tables, store_drafts, write_out
from warehouse.releases import Releases
from warehouse.runs import Run
from warehouse.screening import INCOMPLETE
from warehouse.settling import settle


@step
def write_reports(run: Run) -> None:
    workspace = run.workspace
    with workspace.lock("lake"):
        settle(run.records)
        champion = Releases(run.records, "writer").champion()
        model_id = champion.id if champion else None
        due, more = due_tables(workspace, model_id, workspace.settings.output.max_reports)
        writer = Writer.load(champion.folder) if champion and due else Writer()
        written = []
        for chunk in in_chunks(due, "Writing reports"):
            for one, report in zip(chunk, writer.write([one.table for one in chunk]), strict=True):
                written.append((one, report.flagged(INCOMPLETE) if one.incomplete else report))
        store_drafts(run.records, model_id, written)
        write_out(workspace)
    if not written:
        return run.step(
            "write", "skipped", "Every table has a report or a current draft.", "writer"
        )
    flagged = sum(bool(report.flags) for _, report in written)
    author = f"by {model_id}" if model_id else "read out field by field, as no model is released"
    waiting = f" {more} more wait for the next run (output.max_reports)." if more else ""
    reason = f"{len(written)} reports in out/reports.jsonl, {author}; {flagged} flagged.{waiting}"
    return run.step("write", "ran", reason, "writer")
