"""The demo, then a briefing of 5,000 synthetic tables, here and in a checkout of another commit.

git worktree add ../release 20edd85 && python benchmarks/against_release.py ../release --work DIR

Each side briefs with its own demo's models. Both run in this environment, one after the other.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

import psutil
from command_line import query

from sitrep.simulator.logs import simulate

STEPS = """
SELECT step, sum(s) AS s FROM (
    SELECT *, epoch(recorded_at - lag(recorded_at, 1, started_at) OVER (ORDER BY recorded_at)) AS s
    FROM steps JOIN (FROM runs ORDER BY started_at DESC LIMIT 1) USING (run_id)
) GROUP BY step HAVING sum(s) > 1 ORDER BY min(recorded_at)
"""


def timed(checkout: Path, home: Path, *arguments: object) -> float:
    """Prints the time, and the peak of resident memory summed over the processes."""
    command = [sys.executable, "-P", "-m", "cli.main", "--home", home, *arguments]
    started, peak = time.monotonic(), 0
    env = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    with psutil.Popen(list(map(str, command)), env=env, stdout=sys.stderr) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.monotonic() - started
    print(f"{home.name}, {arguments[0]}: {seconds:.0f} s, {peak / 1e9:.1f} GB", flush=True)
    return seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="a new folder")
    parser.add_argument("--tables", type=int, default=5000)
    given = parser.parse_args()
    logs = simulate(given.work, given.tables, seed=7, unreported=1)
    ours, theirs = given.work / "ours", given.work / "release"
    for arguments in (["demo"], ["brief", *logs]):
        seconds = timed(Path(__file__).parents[1], ours, *arguments)
        print(", ".join(f"{row['step']} {row['s']:.0f} s" for row in query(ours, STEPS)))
        ratio = seconds / timed(given.release, theirs, *arguments)
        print(f"{arguments[0]}: {ratio:.2f} of the release's time", flush=True)
    print(*query(ours, "SELECT reports, flagged, seconds FROM briefings ORDER BY recorded_at")[-1:])


if __name__ == "__main__":
    main()
