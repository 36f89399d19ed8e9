"""Kills `sitrep run`, with its whole process group, again and again, on synthetic inputs.

python benchmarks/faults.py [--kills 100]

Each night brings new inputs for every system. Its run is killed soon after it has passed the place
where the last one died, until one completes. So the kills walk through every step. After each kill
the database must answer and call the night crashed; after each night everything must be there once.
"""

import atexit
import csv
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from operator import itemgetter
from pathlib import Path
from random import Random

from cli.main import main as sitrep
from cli.workspaces import create
from flows.server.connection import prefect_for
from sitrep.simulator.inbox import KINDS, simulate_inbox
from sitrep.simulator.logs import simulate
from sitrep.training.systems import SYSTEMS
from warehouse.store.database import open_published
from warehouse.store.health import assess
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

SETTINGS = """
preset = "tiny"
[ingest]
settle_seconds = 0
[training]
minutes = 0.05
[metrics]
tokenizer = "whitespace"
[writer]
templates = false
max_report_tokens = 48
shape = { width = 32, layers = 1 }
schedule = { steps = 60, batch_size = 16, checks = 2, checkpoint_seconds = 0.3 }
"""
TABLES = 60
MUST_BE_EMPTY = {
    "a run left running, or failed": "FROM runs WHERE status IN ('running', 'failed')",
    "a problem left": "FROM health WHERE level = 'problem'",
    "a file taken twice": "SELECT file FROM files GROUP BY file HAVING count(*) > 1",
    "a table split twice": "SELECT 1 FROM record.splits "
    "GROUP BY exercise_id, report_id HAVING count(*) > 1",
    "a text placed twice": "SELECT 1 FROM record.placements "
    "GROUP BY file_id, kind, key, example_id HAVING count(*) > 1",
    "claims made twice": "SELECT 1 FROM record.claims GROUP BY doc_id HAVING count(*) > 1",
    "a metric recorded twice": "SELECT 1 FROM metric_history "
    "GROUP BY system, model_id, eval_set_id, split, slice, metric, run_id HAVING count(*) > 1",
    "a match decided twice": "SELECT 1 FROM record.releases GROUP BY basis HAVING count(*) > 1",
    "a model trained twice": "SELECT 1 FROM record.models "
    "GROUP BY system, recipe, data HAVING count(*) > 1",
    "a model never judged": "FROM models ANTI JOIN releases USING (model_id)",
    "a draft written twice": "SELECT 1 FROM record.drafts "
    "GROUP BY exercise_id, report_id, model_id HAVING count(*) > 1",
}
Step = tuple[str, str | None]


def check(workspace: Workspace, nights: int) -> None:
    logs = [path.read_text("utf-8").splitlines() for path in workspace.inbox.glob("logs/*.csv")]
    wanted = {f"SELECT count(*) FROM ({query})": 0 for query in MUST_BE_EMPTY.values()} | {
        "SELECT count(*) FROM files WHERE live": len(list(workspace.inbox.glob("*/*"))),
        "SELECT sum(rows) FROM files WHERE kind = 'logs'": sum(
            len(list(csv.reader(lines))) - 1 for lines in logs
        ),
        "SELECT count(*) FROM splits WHERE kind = 'logs'": TABLES * nights,
        "SELECT count(DISTINCT system) FROM models": len(SYSTEMS),
    }
    with open_published(workspace) as connection:
        for query, number in wanted.items():
            assert connection.execute(query).fetchall() == [(number,)], query
    # The nights fall on one day, so the day's briefing has each table that came with no report.
    rows = [row for lines in logs for row in csv.DictReader(lines)]
    key = itemgetter("exercise_id", "report_id")
    unreported = set(map(key, rows)) - {key(row) for row in rows if row["report"]}
    lines = (workspace.out / "briefing.jsonl").read_text("utf-8").splitlines()
    assert sorted(map(key, map(json.loads, lines))) == sorted(unreported)


def run(home: Path) -> None:
    os.setsid()
    os.dup2(os.open(home.with_name("log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
    sys.exit(sitrep(["run", "--home", str(home)]))


def attempt(workspace: Workspace, passed: list[Step], delay: float | None) -> list[Step] | None:
    """The steps that the run had ended when it was killed. None if it completed."""
    records = Records(workspace)
    runs, before = len(records.files("runs")), len(records.files("steps"))

    def steps() -> list[Step]:
        paths = records.files("steps")[before:]
        return [
            (one["step"], one["system"]) for one in records.read("steps")[-len(paths) :] if paths
        ]

    process = multiprocessing.get_context("forkserver").Process(target=run, args=[workspace.home])
    process.start()
    atexit.register(process.kill)  # it has a session of its own, so Ctrl-C would miss it
    while process.is_alive() and delay is not None:
        has_begun = len(records.files("runs")) > runs
        if has_begun and (not passed or passed[-1] in (own := steps()) or set(own) - set(passed)):
            process.join(delay)
            if process.is_alive():
                os.killpg(process.pid, signal.SIGKILL)
            break
        time.sleep(0.25)
    process.join()
    if process.exitcode == -signal.SIGKILL:
        return steps()
    assert process.exitcode == 0, workspace.home.with_name("log").read_text()
    return None


def night(workspace: Workspace, random: Random, kills: Counter[str], most: int) -> None:
    passed: list[Step] = []
    patience = 2.0
    while True:
        delay = random.uniform(0, patience) if kills.total() < most else None
        if (steps := attempt(workspace, passed, delay)) is None:
            return
        kinds = {one.kind for one in assess(workspace)}
        last = Records(workspace).read("runs")[-1]["status"]
        assert ("crashed" in kinds) == (last != "completed"), kinds
        new = [step for step in dict.fromkeys(steps) if step not in passed]
        passed, patience = passed + new, 2.0 if new else 3 * patience
        place = " ".join(filter(None, steps[-1])) if steps else "the start"
        kills[place] += 1
        print(f"Kill {kills.total()}, after {place}.", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random, nights, kills = Random(arguments.seed), 0, Counter[str]()
    # Each run is forked with its imports done, or they would take most of the time.
    multiprocessing.set_forkserver_preload(["flows.nightly", "torch", "transformers"])
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "killed").resolve()
        create(Workspace(home), "tiny")
        (home / "sitrep.toml").write_text(SETTINGS, encoding="utf-8")
        with prefect_for(workspace := Workspace.open(home)):
            while kills.total() < arguments.kills:
                simulate(workspace.inbox, TABLES, seed=nights, exercises=1, unreported=0.1)
                simulate_inbox(workspace.inbox, 1, seed=nights, kinds=set(KINDS) - {"logs"})
                night(workspace, random, kills, arguments.kills)
                check(workspace, nights := nights + 1)
                print(f"Night {nights} is whole, after {kills.total()} kills in all.", flush=True)
        resumed = sum("resumed at" in one["reason"] for one in Records(workspace).read("steps"))
    print(f"{resumed} trainings were resumed. Kills by the last step that had ended:")
    for place, count in sorted(kills.items()):
        print(f"{count:4}  {place}")


if __name__ == "__main__":
    main()
