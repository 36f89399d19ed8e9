"""What `sitrep edit` gives on WikiSplit with the cpu preset, after `pull`, `ingest` and `run`.

python -m benchmarks.editor_command --work DIR
"""

import csv
from pathlib import Path

from benchmarks.command_line import options, records, sitrep
from benchmarks.editor_data import wikisplit
from benchmarks.editor_runs import judge, show


def main():
    parser = options(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps the workspace")
    parser.add_argument("--scored", type=int, default=5000, help="pairs of validation to score")
    given = parser.parse_args()
    home, scored = given.work, wikisplit(given.shared, "validation")[: given.scored]
    if not home.exists():
        sitrep(home, "init", "--preset", "cpu")
        sitrep(home, "pull")
        pairs = wikisplit(given.shared, "tune")
        rows = ((one.input.text, one.references[0], one.slice) for one in pairs)
        with (home / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("source", "target", "task"), *rows])
        sitrep(home, "ingest", "--kind", "edits", home / "pairs.csv")
        sitrep(home, "run", "--only", "editor")
    (home / "asked.txt").write_text("\n".join(one.input.text for one in scored), encoding="utf-8")
    edited = records(home, "edit", home / "asked.txt", "--task", "splitting")
    show(scored=len(scored), **judge(scored, [one["text"] for one in edited], "whitespace"))


if __name__ == "__main__":
    main()
