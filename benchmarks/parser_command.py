"""What `sitrep parse` gives on Kaist's test with the cpu preset, after `ingest` and `run`."""

import subprocess
from pathlib import Path

from command_line import SITREP, options, pulled_workspace, query, sitrep
from parser_data import scores, treebank, treebank_text

from sitrep.parser.categories import learn_categories
from sitrep.parser.spacing import naturally_spaced
from sitrep.text.conllu import read_sentences


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps the workspace")
    given = parser.parse_args()
    if not (home := given.work).exists():
        pulled_workspace(home)
        files = {split: home / f"kaist-{split}.conllu" for split in ("train", "dev", "test")}
        for split, path in files.items():
            path.write_text(treebank_text(given.shared, "kaist", split), encoding="utf-8")
        sitrep(home, "ingest", "--kind", "treebank", *files.values())
        sitrep(home, "run", "--only", "parser", "--minutes", 120)
    print(*query(home, "SELECT steps, seconds, ended_by FROM models"))
    gold = treebank(given.shared, "kaist", "test")
    categories = learn_categories(treebank(given.shared, "kaist", "train"))
    raw = "\n".join(naturally_spaced(one, categories).text for one in gold)
    (home / "asked.txt").write_text(raw, encoding="utf-8")
    found = subprocess.check_output([SITREP, "--home", home, "parse", home / "asked.txt"])
    print(len(gold), "sentences:", scores(gold, read_sentences(found.decode())))


if __name__ == "__main__":
    main()
