"""5,000 synthetic tables become a briefing with the demo's models. Run `make demo` first."""

import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from command_line import query, sitrep

from sitrep.simulator.logs import simulate

STEPS = """
SELECT step, epoch(recorded_at - lag(recorded_at, 1, started_at) OVER (ORDER BY recorded_at)) AS s
FROM steps JOIN (FROM runs ORDER BY started_at DESC LIMIT 1) USING (run_id)
ORDER BY recorded_at
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("demo", nargs="?", type=Path, default=Path("demo"))
    parser.add_argument("--tables", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="where to copy the page")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        home = shutil.copytree(arguments.demo, Path(name, "home"))
        logs = simulate(Path(name), arguments.tables, seed=7, unreported=1)
        cost = sitrep(home, "brief", *logs)
        (made,) = query(home, "FROM briefings ORDER BY recorded_at DESC LIMIT 1")
        print(f"{made['reports']} reports in {cost.seconds:.0f} s and {cost.megabytes:.0f} MB")
        print(f"{made['flagged']} need a look")
        print("Steps:", ", ".join(f"{r['step']} {r['s']:.1f} s" for r in query(home, STEPS)))
        print("Within brief:", made["seconds"])
        page = home / "out" / "briefing.html"
        print(f"The page has {page.stat().st_size / 1e6:.1f} MB")
        if arguments.keep:
            shutil.copy(page, arguments.keep)


if __name__ == "__main__":
    main()
