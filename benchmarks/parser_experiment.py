"""Joint against pipeline, with and without pretraining, at equal time: `sitrep experiment` on GSD.

GSD's dev is the test set here, and sitrep cuts its own dev from train.
"""

from pathlib import Path

from command_line import new_workspace, options, query, sitrep
from parser_data import treebank_text

SETTINGS = 'preset = "cpu"\n\n[parser.schedule]\nbatch_size = 48\nchecks = 3\n'


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="for the workspace")
    parser.add_argument("--minutes", type=float, default=3, help="for each training")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    if not (home := given.work / "workspace").exists():
        new_workspace(home, SETTINGS)
        for split, role in (("train", "train"), ("dev", "test")):
            path = given.work / f"gsd-{role}.conllu"
            path.write_text(treebank_text(given.shared, "gsd", split), encoding="utf-8")
            sitrep(home, "ingest", "--kind", "treebank", path)
    sitrep(home, "experiment", "parser", "--seeds", given.seeds, "--minutes", given.minutes)
    wanted = "DISTINCT method, seed, model_id, steps, round(seconds) AS seconds, examples, n"
    print(*query(home, f"SELECT {wanted} FROM experiment_trials"), sep="\n")


if __name__ == "__main__":
    main()
