"""From a bakery's invented reports, how many new tables come out letter for letter?"""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from other_trade import write_log
from writer_runs import reports, show, tables_in, tally, train


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=400)
    parser.add_argument("--tables", type=int, default=1000, help="new ones to write")
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--home", type=Path, help="keep the workspace here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        home = arguments.home or Path(name, "workspace")
        old, new = Path(name, "old.csv"), Path(name, "new.csv")
        write_log(old, arguments.reports, seed=1, with_reports=True)
        wanted = write_log(new, arguments.tables, seed=2, with_reports=False)
        train(home, [old], arguments.minutes)
        written, tables = reports(home, "write", new), tables_in([new])
    exact = [one for one in written if one.text == wanted[one.report_id]]
    others = [one for one in written if one.text != wanted[one.report_id]]
    show([*others, *(one for one in exact if one.flags)], tables)
    print(f"\nAll: {tally(written)}\nExact: {tally(exact)}\nOthers: {tally(others)}")


if __name__ == "__main__":
    main()
