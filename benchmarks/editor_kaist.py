"""Compares editing by morpheme and by word, on fusion pairs derived from the Kaist treebank.

python -m benchmarks.editor_kaist --out DIR
"""

from pathlib import Path

from benchmarks.command_line import options
from benchmarks.editor_data import kaist_fusion
from benchmarks.editor_runs import judge, predict, show, train
from sitrep.editor.card import Card
from sitrep.editor.corpus import CONVERTED, convert, make_pairs
from sitrep.editor.settings import ONCE_PULLED, PRESETS
from sitrep.interface.options import overlaid
from sitrep.training.upstream import load_analyser


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--out", type=Path, required=True, help="where models are kept")
    parser.add_argument("--units", nargs="+", default=["morpheme", "word"])
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--pulled", action="store_true", help="the cpu preset after `pull`")
    given = parser.parse_args()
    preset = overlaid(PRESETS["cpu"], ONCE_PULLED["cpu"]) if given.pulled else PRESETS["tiny"]
    pairs, test = kaist_fusion(given.shared, "train"), kaist_fusion(given.shared, "test")
    show(model="copy", train=len(pairs), test=len(test))
    show(model="copy", **judge(test, [one.input.text for one in test], "morpheme"))
    for unit in given.units:
        folder = given.out / f"kaist-{unit}"
        settings = overlaid(preset, {"unit": unit, "schedule": {"steps": given.steps}})
        show(model=unit, **train(pairs, settings, folder))
        phrases = list(dict.fromkeys(tag.phrase for tag in Card.load(folder).tags))
        aligned = make_pairs(test, load_analyser() if unit == "morpheme" else None, 256)
        covered = convert(aligned, phrases, partial=False)[1][CONVERTED] / len(test)
        scores = judge(test, predict(folder, test), "morpheme")
        show(model=unit, test_coverage=round(100 * covered, 1), **scores)


if __name__ == "__main__":
    main()
