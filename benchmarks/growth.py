"""Runs nights on synthetic logs with the clock moved on, and gives the workspace's size after each.

python benchmarks/growth.py [--nights 60] [--systems writer,checker] [--reports-every 1]
    [--no-gc]

Prefect's server is a temporary one, and keeps the real time. Its state is not counted.
"""

import json
import tempfile
from argparse import ArgumentParser
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine

from cli.workspaces import create
from flows.server.connection import prefect_for
from sitrep.simulator.inbox import KINDS, simulate_inbox
from sitrep.simulator.logs import simulate
from warehouse.store.observations import size_of
from warehouse.store.workspace import Workspace

SETTINGS = """
preset = "tiny"
[ingest]
settle_seconds = 0
[gc]
nightly = {nightly}
[training]
systems = {systems}
[metrics]
tokenizer = "whitespace"
[writer]
templates = false
max_report_tokens = 32
shape = {{ width = 64, layers = 1 }}
schedule = {{ steps = 10, batch_size = 8, checks = 1 }}
"""
# The database and the packs are copies of the records, and reports.* of the drafts among them.
PARTS = {
    "lake": ["lake"],
    "records": ["records"],
    "their copies": ["warehouse.duckdb", ".sitrep/packs", "out/reports.*"],
    "models": ["artifacts/models"],
    "caches": ["artifacts/[!m]*"],
    "pages": ["out/[!r]*"],
}


def megabytes(home: Path) -> dict[str, float]:
    sizes = {
        part: sum(size_of(path) for pattern in patterns for path in home.glob(pattern))
        for part, patterns in PARTS.items()
    }
    uncounted = size_of(home / "inbox") + size_of(home / ".sitrep/staging")
    sizes["other"] = max(0, size_of(home) - uncounted - sum(sizes.values()))
    return {part: size / 1e6 for part, size in sizes.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=60)
    parser.add_argument("--systems", default="writer")
    parser.add_argument("--reports-every", type=int, default=1, help="nights; only these train")
    parser.add_argument("--no-gc", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, systems = Path(folder).resolve(), arguments.systems.split(",")
        create(Workspace(home), "tiny")
        nightly_gc = json.dumps(not arguments.no_gc)
        settings = SETTINGS.format(systems=json.dumps(systems), nightly=nightly_gc)
        (home / "sitrep.toml").write_text(settings, encoding="utf-8")
        if set(systems) - {"writer", "checker"}:
            simulate_inbox(home / "inbox", 1, kinds=set(KINDS) - {"logs"})
        print("night", "trained", *PARTS, "other", sep="\t")
        with prefect_for(Workspace.open(home)):
            from flows.nightly import nightly

            began = datetime.now(UTC)
            for night in range(arguments.nights):
                unreported = float(bool(night % arguments.reports_every))
                simulate(home / "inbox", 3 if night else 60, night, 1, unreported)
                with time_machine.travel(began + timedelta(night)):
                    nightly(home=str(home))
                trained = len(list(home.glob("records/models/*")))
                sizes = (f"{size:.2f}" for size in megabytes(home).values())
                print(night + 1, trained, *sizes, sep="\t", flush=True)


if __name__ == "__main__":
    main()
