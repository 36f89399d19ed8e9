"""The demo's writer on new simulated tables, judged by the simulator. Run `make demo` first.

The tables that were made to be odd follow, each report under its table, to be read.
"""

import tempfile
import time
from collections import Counter
from pathlib import Path

from command_line import options
from writer_runs import reports, show, tables_in, tally

from sitrep.simulator.logs import simulate
from sitrep.simulator.truth import faults

ODD = ("staff/odd-tables.csv", "faults/most-losses.csv", "faults/totals-in-table.csv")


def judge(demo: Path, count: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        logs = simulate(Path(folder), count, seed, unreported=1)
        started = time.monotonic()
        written, tables = reports(demo, "write", *logs), tables_in(logs)
    print(f"{time.monotonic() - started:.0f} s: {tally(written)}")
    for kind in sorted({one.report_type for one in written}):
        print(f"  {kind}: {tally([one for one in written if one.report_type == kind])}")
    outcomes: Counter[str] = Counter()
    for one in written:
        found = faults(one.report_type, tables[one.report_id], one.text)
        truth = "false" if found.false else "unrecognised" if found.unrecognised else "true"
        outcomes[f"{truth}, {'flagged' if one.flags else 'no flag'}"] += 1
        if one.flags or truth != "true":
            show([one], tables)
            print(f"  {truth}:", *found.false, *found.unrecognised)
    print(f"\n{dict(outcomes)}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("demo", nargs="?", type=Path, default=Path("demo"))
    parser.add_argument("--tables", type=int, default=3000, help="0 writes only the odd ones")
    parser.add_argument("--seed", type=int, default=7, help="the demo has seen 0 and 1")
    arguments = parser.parse_args()
    if arguments.tables:
        judge(arguments.demo, arguments.tables, arguments.seed)
    odd = [arguments.shared / name for name in ODD]
    written = reports(arguments.demo, "write", *odd)
    show(written, tables_in(odd))
    print(f"\nOdd tables: {tally(written)}")


if __name__ == "__main__":
    main()
