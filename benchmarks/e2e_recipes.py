"""On E2E at equal time: from scratch against t5-small, and references against plain."""

import tempfile
from pathlib import Path
from typing import Any

import e2e_data
import e2e_scores
from command_line import options

from sitrep import Writer
from sitrep.training.job import Job
from sitrep.writer.fit_network import fit_network
from sitrep.writer.settings import WriterSettings

# Without templates, so that every text is the network's.
SCRATCH: dict[str, Any] = {
    "templates": False,
    "shape": {"width": 128, "layers": 2},
    "schedule": {"batch_size": 64, "checks": 1},
}
PRETRAINED: dict[str, Any] = {
    "templates": False,
    "pretrained": "google-t5/t5-small",
    "schedule": {"optimizer": "adamw", "learning_rate": 0.001, "warmup_steps": 5, "checks": 1},
}
RECIPES = {
    "scratch-references": SCRATCH,
    "scratch-plain": SCRATCH | {"mode": "plain"},
    "t5-small-references": PRETRAINED,
    "t5-small-plain": PRETRAINED | {"mode": "plain"},
}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--keep", type=Path, help="a folder for the trained models")
    arguments = parser.parse_args()
    train, dev, test = (e2e_data.load(arguments.shared, s) for s in ("train", "dev", "test"))
    for name in arguments.recipes:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(arguments.keep or temporary, name)
            folder.mkdir(parents=True, exist_ok=True)
            outcome = fit_network(
                train, dev, folder, WriterSettings(**RECIPES[name]), Job(minutes=arguments.minutes)
            )
            reports = Writer.load(folder).write([example.input for example in test])
        summary = e2e_scores.summary(
            [r.text for r in reports], test, e2e_scores.names_in(train, test)
        )
        print(f"{name}: {outcome.steps} steps in {outcome.seconds:.0f} s. {summary}", flush=True)


if __name__ == "__main__":
    main()
