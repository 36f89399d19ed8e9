"""A workspace with drafted tables, and `sitrep serve` over it."""

from contextlib import contextmanager

from sitrep.facts.report import Report
from warehouse.outputs.drafts import due_tables, store_drafts

DRAFT = "청룡대대의 수량은 {}대임."


def add_drafted(home, name, numbers):
    """Table `n` has the quantity `n + 10`."""
    home.put(f"logs/{name}.csv", [["E", n, "t", "청룡대대", n + 10, ""] for n in numbers])
    home.ingest()
    due, _ = due_tables(home.workspace, "writer-a", 100)
    drafts = [(one, Report(DRAFT.format(one.table.rows[0][1]))) for one in due]
    store_drafts(home.records, "writer-a", drafts)


@contextmanager
def serving(home, *flags):
    """Gives the address and the process, which is killed at the end."""
    with home.start("serve", "--port", 0, *flags, own_server=True, stderr=None) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield address, process
        finally:
            process.kill()
