"""Each real log through `init`, `inspect --apply` and `brief`, with no setting typed.

The AIS file runs a second time under column names that say nothing. Nothing here judges the Korean:
`--show` prints reports under their tables' first and last rows, to be read.
"""

import json
import resource
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from command_line import options, sitrep


def renamed(log: Path, folder: Path) -> Path:
    header, _, body = log.read_text().partition("\n")
    names = ",".join(f"c{number}" for number in range(header.count(",") + 1))
    (folder / "renamed.csv").write_text(f"{names}\n{body}")
    return folder / "renamed.csv"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(log: Path, home: Path, shown: int) -> None:
    before = cpu_seconds()
    commands = ("init", "--preset", "cpu"), ("inspect", log, "--apply"), ("brief", log)
    seconds = sum(sitrep(home, *command).seconds for command in commands)
    lines = (home / "out/briefing.jsonl").read_text("utf-8").splitlines()
    reports = [one for one in map(json.loads, lines) if "rows" in one]
    verdicts = Counter(own["verdict"] for one in reports for own in one["statements"])
    print(
        f"{log.name}: {seconds:.0f} s, {cpu_seconds() - before:.0f} CPU s; {len(reports)} reports, "
        f"the longest of {max(len(one['report']) for one in reports)} characters; "
        f"{sum(bool(one['flags']) for one in reports)} flagged; {dict(verdicts)}",
        flush=True,
    )
    for one in Random(0).sample(reports, min(shown, len(reports))):
        for row in one["rows"][:1] + one["rows"][1:][-1:]:
            print("   ", " | ".join(cell[:24] for cell in row.values() if cell))
        print(f"  {len(one['rows'])} rows: {one['report']}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--show", type=int, default=0, help="reports of each log")
    arguments = parser.parse_args()
    data = arguments.shared.absolute() / "data"
    with tempfile.TemporaryDirectory() as name:
        tracks = sorted((data / "tracks").iterdir())
        ais = next(log for log in tracks if "AIS" in log.name)
        for number, log in enumerate((data / "tacview", *tracks, renamed(ais, Path(name)))):
            run(log, Path(name, str(number)), arguments.show)


if __name__ == "__main__":
    main()
