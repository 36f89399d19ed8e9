"""E2E through `sitrep ingest` and `sitrep run`, then a second run on the same data."""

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
[writer.shape]
width = 128
layers = 2
[writer.schedule]
batch_size = 64
steps = 2400
checks = 6
[writer]
"""


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--fullest", action="store_true", help="learn only the fullest references")
    arguments = parser.parse_args()
    train, test = (e2e_data.load(arguments.shared, split) for split in ("train", "test"))
    with tempfile.TemporaryDirectory() as folder:
        home, log = Path(folder, "workspace"), Path(folder, "e2e.csv")
        new_workspace(home, SETTINGS + f"fullest_references = {str(arguments.fullest).lower()}")
        e2e_data.write_log(arguments.shared, log)
        sitrep(home, "ingest", log)
        first, second = sitrep(home, "run", "--minutes", 40), sitrep(home, "run", "--minutes", 40)
        print(f"Run {first.seconds:.0f} s, {first.megabytes:.0f} MB; next {second.seconds:.0f} s")
        print(*query(home, "SELECT steps, seconds, ended_by FROM models"))
        recorded = "SELECT role, split, metric, value, n FROM metric_history WHERE slice = 'all'"
        print(*query(home, f"{recorded} AND split IN ('dev', 'test')"), sep="\n")
        rows = query(home, "SELECT example_id, prediction FROM predictions")
    written = {row["example_id"]: row["prediction"] for row in rows}
    texts = [written[example.example_id] for example in test]
    print("Test:", e2e_scores.summary(texts, test, e2e_scores.names_in(train, test)))


if __name__ == "__main__":
    main()
