"""Trains an editor on WikiSplit `tune`, and scores it on `validation`.

python -m benchmarks.editor_wikisplit --out DIR --pairs 5000 --decoder feedforward
"""

from pathlib import Path
from typing import Any

from benchmarks.command_line import options
from benchmarks.editor_data import CURVE_SAMPLE, wikisplit
from benchmarks.editor_runs import judge, predict, show, train

STEPS = {500: 125, 1500: 280, 5000: 850}
_HELD_OUT = 500


def recipe(decoder: str, steps: int) -> dict[str, Any]:
    return {
        "unit": "word",
        "decoder": decoder,
        "min_confidence": 0,  # every sentence here is to be split
        "encoder": {
            "pretrained": "sentence-transformers/all-MiniLM-L6-v2",
            "frozen_layers": 1,
        },
        "schedule": {"steps": steps, "batch_size": 16, "optimizer": "adamw", "learning_rate": 3e-4},
    }


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--out", type=Path, required=True, help="where models are kept")
    parser.add_argument("--pairs", type=int, choices=STEPS, default=5000)
    parser.add_argument("--decoder", default="feedforward")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--scored", type=int, default=5000, help="pairs of validation to score")
    parser.add_argument("--tuning", action="store_true", help="score on pairs held out from tune")
    given = parser.parse_args()
    pairs, scored = wikisplit(given.shared, "tune"), wikisplit(given.shared, "validation")
    if given.tuning:
        pairs, scored = pairs[:-_HELD_OUT], pairs[-_HELD_OUT:]
    scored = scored[: given.scored]
    folder = given.out / f"{given.decoder}-{given.pairs}"
    if not (folder / "editor.json").exists():
        settings = recipe(given.decoder, given.steps or STEPS[given.pairs])
        show(model=folder.name, **train(pairs[: given.pairs], settings, folder))
    texts = predict(folder, scored)
    for size in sorted({min(CURVE_SAMPLE, len(scored)), len(scored)}):
        show(model=folder.name, scored=size, **judge(scored[:size], texts[:size], "whitespace"))
    copies = [one.input.text for one in scored]
    show(model="copy", scored=len(scored), **judge(scored, copies, "whitespace"))


if __name__ == "__main__":
    main()
