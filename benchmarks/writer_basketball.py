"""Basketball box scores (Thomson and Reiter): learn 40 journalists' reports, write 20 others.

One checker then judges our texts, the shared task's generated ones and the journalists', all of
those 20 games. The errors that people marked in the generated texts are not used.
"""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from basketball_data import texts_in, write_log
from command_line import options
from writer_runs import Written, reports, tally, train

NEW_GAMES = 20


def verdicts(checked: Sequence[Written]) -> str:
    counts = Counter(verdict for one in checked for verdict in one.verdicts)
    shares = (f"{n} {verdict} ({n / counts.total():.1%})" for verdict, n in counts.most_common())
    flagged = sum(bool(one.flags) for one in checked)
    return f"{counts.total()} statements: {', '.join(shares)}; {flagged} texts flagged"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--home", type=Path, help="keep the workspace here")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / "accuracy"
    tables, journalists = data / "tables.csv.gz", texts_in(data / "written.jsonl.gz")
    new, old = sorted(journalists)[:NEW_GAMES], sorted(journalists)[NEW_GAMES:]
    with tempfile.TemporaryDirectory() as name:
        home, log = arguments.home or Path(name, "workspace"), Path(name, "new.csv")
        learned = write_log(Path(name, "old.csv"), tables, old, journalists)
        train(home, [learned], arguments.minutes)
        written = reports(home, "write", write_log(log, tables, new, {}))
        for one in written:
            print(f"\n{one.report_id} {one.written_by}: {one.text}", *one.flags, sep="\n  ! ")
        print(f"\n{tally(written)}")
        for author, texts in (
            ("Ours", {one.report_id: one.text for one in written}),
            ("The shared task's", texts_in(data / "marked.jsonl.gz")),
            ("Journalists'", journalists),
        ):
            checked = reports(home, "check", write_log(log, tables, new, texts))
            print(f"{author}: {verdicts(checked)}", flush=True)


if __name__ == "__main__":
    main()
