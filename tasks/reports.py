"""The steps that write a report for each table that has none, and check those that people wrote."""

from collections import Counter

from sitrep.facts.report import Report
from sitrep.interface.progress import in_chunks
from tasks.step import step
from warehouse.datasets.admission import settle
from warehouse.intake.screening import INCOMPLETE
from warehouse.models.serving import ServingWriter
from warehouse.outputs.checks import check_given_reports
from warehouse.outputs.drafts import due_tables, store_drafts, write_out
from warehouse.store.runs import Run

_MOST_NAMED = 10
_TABLES_AT_ONCE, _ROWS_AT_ONCE = 512, 20_000  # a row takes a kilobyte while it is written of


@step
def write_reports(run: Run) -> None:
    workspace = run.workspace
    with workspace.lock("lake"):
        settle(run.records)
        serving = ServingWriter.of(run.records)
        model_id, basis = serving.model_id, serving.basis
        reports, more = _draft_due_tables(run, serving, basis)
        write_out(workspace)
    if not reports:
        return run.step(
            "write", "skipped", "Every table has a report or a current draft.", "writer"
        )
    flagged = sum(bool(report.flags) for report in reports)
    ways = Counter(report.written_by.replace("_", " ") for report in reports)
    author = (
        f"by {model_id or 'your templates'} ({', '.join(f'{n} {way}' for way, n in ways.items())})"
    )
    if not basis:
        author = "read out field by field, as no model is released"
    waiting = f" {more} more wait for the next run (output.max_reports)." if more else ""
    reason = f"{len(reports)} reports in out/reports.jsonl, {author}; {flagged} flagged.{waiting}"
    return run.step("write", "ran", reason, "writer")


def _draft_due_tables(
    run: Run, serving: ServingWriter, basis: str | None
) -> tuple[list[Report], int]:
    """With how many more wait. The tables may take a gigabyte, which is free on return."""
    due, more = due_tables(run.workspace, basis, run.workspace.settings.output.max_reports)
    written = []
    if due:
        writer = serving.load()
        usual = sum(len(one.table.rows) for one in due) // len(due) + 1
        size = min(_TABLES_AT_ONCE, _ROWS_AT_ONCE // usual + 1)
        for chunk in in_chunks(due, "Writing reports", size):
            for one, own in zip(chunk, writer.write([one.table for one in chunk]), strict=True):
                written.append((one, own.flagged(INCOMPLETE) if one.incomplete else own))
    store_drafts(run.records, serving.model_id, written, basis)
    return [report for _, report in written], more


@step
def check_reports(run: Run) -> None:
    with run.workspace.lock("lake"):
        settle(run.records)
        checked = check_given_reports(run.records)
    if not checked:
        return run.step("check", "skipped", "The reports and the checker are unchanged.", "checker")
    false = list(dict.fromkeys(checked.contradicted))
    named = f" ({', '.join(false[:_MOST_NAMED])}{', …' * (len(false) > _MOST_NAMED)})" * bool(false)
    reason = (
        f"{checked.reports} reports by people; their tables contradict {len(checked.contradicted)}"
        f"{named}. The view `statements` has each verdict."
    )
    return run.step("check", "ran" if checked.reports else "skipped", reason, "checker")
