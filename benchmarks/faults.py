"""Kills `sitrep run`, with its whole process group, at random moments, on synthetic logs.

Each round adds a night's logs, kills the run, and runs again. After each kill `sql` must answer.
After each rerun every row must be there once.
"""

import csv
import os
import signal
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from command_line import SITREP, new_workspace, query, sitrep

from sitrep.simulator.logs import simulate

SETTINGS = """
preset = "tiny"
[ingest]
settle_seconds = 0
[training]
systems = ["writer"]
full_retrain_days = 0
[metrics]
tokenizer = "whitespace"
[writer]
max_report_tokens = 64
shape = { width = 32, layers = 1 }
schedule = { steps = 150, batch_size = 16, checks = 3, checkpoint_seconds = 0.3 }
"""
MUST_BE_EMPTY = {
    "a run left running": "FROM runs WHERE status IN ('running', 'failed')",
    "a file taken twice": "SELECT file FROM files GROUP BY file HAVING count(*) > 1",
    "a table split twice": "SELECT 1 FROM record.splits "
    "GROUP BY exercise_id, report_id HAVING count(*) > 1",
    "a metric recorded twice": "SELECT 1 FROM metric_history "
    "GROUP BY model_id, eval_set_id, split, slice, metric, run_id HAVING count(*) > 1",
    "a match decided twice": "SELECT 1 FROM record.releases GROUP BY basis HAVING count(*) > 1",
    "a model trained twice": "SELECT 1 FROM record.models GROUP BY data HAVING count(*) > 1",
    "a model never judged": "FROM models ANTI JOIN releases USING (model_id)",
    "a draft written twice": "SELECT 1 FROM record.drafts "
    "GROUP BY exercise_id, report_id, model_id HAVING count(*) > 1",
}


def check(home: Path, rows: int, tables: int) -> None:
    counts = ", ".join(
        f'(SELECT count(*) FROM ({sql})) AS "{n}"' for n, sql in MUST_BE_EMPTY.items()
    )
    (found,) = query(
        home,
        f"SELECT {counts}, (SELECT sum(rows) FROM files WHERE live) AS rows, "
        "(SELECT count(*) FROM splits) AS tables",
    )
    wanted = {"rows": rows, "tables": tables}
    assert found == dict.fromkeys(MUST_BE_EMPTY, 0) | wanted, found


def kill_after(home: Path, seconds: float) -> bool:
    run = subprocess.Popen(
        [SITREP, "--home", home, "run"], start_new_session=True, stderr=subprocess.DEVNULL
    )
    try:
        run.wait(seconds)
    except subprocess.TimeoutExpired:
        os.killpg(run.pid, signal.SIGKILL)
    return run.wait() == -signal.SIGKILL


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random, rows, nights, kills = Random(arguments.seed), 0, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "killed")
        new_workspace(home, SETTINGS)
        usual = None
        while kills < arguments.kills:
            for path in simulate(home / "inbox", 40, seed=nights, exercises=1):
                rows += len(list(csv.reader(path.read_text(encoding="utf-8").splitlines()))) - 1
            nights += 1
            if usual is None:
                usual = sitrep(home, "run").seconds
                continue
            moment, started = random.uniform(0.1, 1) * usual, time.monotonic()
            if not kill_after(home, moment):
                usual = time.monotonic() - started
                continue
            kills += 1
            query(home, "SELECT count(*) FROM metric_history")
            sitrep(home, "run")
            check(home, rows, 40 * nights)
            print(f"Kill {kills} at {moment:.1f} s: recovered.", flush=True)
        summary = "SELECT count(*) FILTER (status = 'crashed') AS crashed, "
        resumed = (
            "(SELECT count(*) FROM steps WHERE reason LIKE '%resumed at%') AS resumed FROM runs"
        )
        print(*query(home, summary + resumed))


if __name__ == "__main__":
    main()
