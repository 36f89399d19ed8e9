"""What people wait for, beside `import torch` and Prefect's own start. Run `make demo` first.

Each figure is the median of rounds in which the commands take turns. Prefect's own start is an
empty flow on its ephemeral server, whose database is ready. Last comes a night on 1% more reports.
"""

import csv
import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from statistics import median

from command_line import measure, query, sitrep

from sitrep.simulator.logs import simulate

EMPTY_FLOW = "from prefect import flow; flow(lambda: None, name='empty')()"
FIRST_NIGHT = "SELECT epoch(finished_at - started_at) AS s FROM runs ORDER BY started_at LIMIT 1"


def one_table(folder: Path, seed: int) -> Path:
    paths = simulate(folder / "simulated", 40, seed, unreported=1)
    log = next(path for path in paths if path.stem.endswith("warship_observation"))
    with log.open(encoding="utf-8-sig", newline="") as file:
        header, row, *_ = csv.reader(file)
    with (one := folder / f"one-{seed}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, row])
    return one


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("demo", nargs="?", type=Path, default=Path("demo"))
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    import_module("flows")  # turns Prefect's calls to outside hosts off
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["PREFECT_HOME"] = str(folder / "prefect")
        home, quiet = (shutil.copytree(given.demo, folder / own) for own in ("home", "quiet"))
        sitrep(new := folder / "new", "init")
        commands = {
            "import torch": lambda log: measure(sys.executable, "-c", "import torch"),
            "write": lambda log: sitrep(home, "write", log),
            "brief": lambda log: sitrep(home, "brief", log),
            "brief, with no model": lambda log: sitrep(new, "brief", log),
            "Prefect's start": lambda log: measure(sys.executable, "-c", EMPTY_FLOW),
            "a night with no change": lambda log: sitrep(quiet, "run"),
        }
        logs = [one_table(folder, 100 + at) for at in range(given.rounds + 1)]
        _, *rounds = ({n: run(log).seconds for n, run in commands.items()} for log in logs)
        for name in commands:
            seconds = median(one[name] for one in rounds)
            ratio = median(one[name] / one["import torch"] for one in rounds)
            print(f"{name}: {seconds:.1f} s, {ratio:.2f} times import torch", flush=True)
        simulate(quiet / "inbox", 20, seed=2, exercises=1, unreported=0)
        seconds, (first,) = sitrep(quiet, "run").seconds, query(quiet, FIRST_NIGHT)
        print(f"A night on 1% more reports: {seconds:.0f} s. The first took {first['s']:.0f} s.")


if __name__ == "__main__":
    main()
