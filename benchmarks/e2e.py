"""E2E through `sitrep ingest` and `sitrep run --minutes 40`, with the `cpu` preset."""

import tempfile
from pathlib import Path

import e2e_data
import e2e_scores
from command_line import new_workspace, options, query, sitrep

SETTINGS = """
preset = "cpu"
[training]
systems = ["writer"]
[metrics]
tokenizer = "13a"
lowercase = true
"""


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--minutes", type=float, default=40)
    parser.add_argument("--home", type=Path, help="keep the workspace here")
    arguments = parser.parse_args()
    train, test = (e2e_data.load(arguments.shared, split) for split in ("train", "test"))
    with tempfile.TemporaryDirectory() as folder:
        home, log = arguments.home or Path(folder, "workspace"), Path(folder, "e2e.csv")
        new_workspace(home, SETTINGS)
        e2e_data.write_log(arguments.shared, log)
        sitrep(home, "ingest", log)
        cost = sitrep(home, "run", "--minutes", arguments.minutes)
        print(f"Run {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")
        print(*query(home, "SELECT steps, seconds, ended_by FROM models"))
        print(*query(home, "SELECT decision, reason FROM releases"))
        recorded = "SELECT role, split, metric, value, n FROM metric_history WHERE slice = 'all'"
        print(*query(home, f"{recorded} AND split IN ('dev', 'test')"), sep="\n")
        rows = query(home, "SELECT example_id, prediction FROM predictions")
    written = {row["example_id"]: row["prediction"] for row in rows}
    texts = [written[example.example_id] for example in test]
    print("Test:", e2e_scores.summary(texts, test, e2e_scores.names_in(train, test)))


if __name__ == "__main__":
    main()
