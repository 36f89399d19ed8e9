"""`sitrep check` on one report, on many short ones, and on a long table. Run it on an idle machine.

The peer is Python starting and importing pandas, which shows how fast the machine is.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from command_line import SITREP, options

MANY, ROWS = 10_000, 10_000


def seconds(*command: object) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        started = time.monotonic()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times.append(time.monotonic() - started)
    return min(times)


def write_log(path: Path, tables: int, rows: int) -> Path:
    random = Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["report_id", "부대", "손실", "report"])
        for table in range(tables):
            losses = random.choices(range(90), k=rows)
            text = f"손실은 총 {sum(losses)}명이며 2대대 손실은 {losses[1]}명임."
            writer.writerows(
                [f"R{table}", f"{at + 1}대대", loss, text * (not at)]
                for at, loss in enumerate(losses)
            )
    return path


def main() -> None:
    options(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check = (SITREP, "check", "--strict", "--format", "jsonl")
        one, many, long = (
            seconds(*check, write_log(Path(folder, "log.csv"), *shape))
            for shape in ((1, 3), (MANY, 3), (1, ROWS))
        )
    peer = seconds(sys.executable, "-c", "import pandas")
    print(f"One report: {one:.2f} s, {one / peer:.1f} times the peer's {peer:.2f} s")
    print(f"{MANY:,} reports: {many:.1f} s, {MANY / (many - one):.0f} a second after start-up")
    print(f"{ROWS:,} rows: {long:.2f} s, {long - one:.2f} s after start-up")


if __name__ == "__main__":
    main()
