"""From the invented staff reports, write the new tables and print each under its table.

Nothing here judges truth: read the output.
"""

import csv
import tempfile
from pathlib import Path

from command_line import options
from writer_runs import reports, show, tables_in, tally, train

TYPES = ("engagements", "supply", "contacts")


def copy_first(log: Path, count: int, folder: Path) -> Path:
    kept = list(tables_in([log]))[:count]
    with log.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with (folder / log.name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(row for row in rows if row[0] in kept)])
    return folder / log.name


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--reports", type=int, default=20, help="of each type, from the first on")
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--home", type=Path, help="keep the workspace here")
    arguments = parser.parse_args()
    staff = arguments.shared / "staff"
    new = [staff / f"new-{name}.csv" for name in TYPES]
    with tempfile.TemporaryDirectory() as name:
        home = arguments.home or Path(name, "workspace")
        logs = [copy_first(staff / f"{kind}.csv", arguments.reports, Path(name)) for kind in TYPES]
        train(home, logs, arguments.minutes)
        written = reports(home, "write", *new)
    show(written, tables_in(new))
    print(f"\n{tally(written)}")


if __name__ == "__main__":
    main()
