"""Trains the `cpu` parser on a UD treebank, and scores it on pretokenized and on raw text.

Kaist is tuned on dev and scored on test. GSD is scored on dev, and tuned on a twentieth of train.
An interrupted run resumes, and a finished one is only scored again.
"""

import sys
import time
from pathlib import Path

from command_line import options
from parser_data import examples, scores, tokenized, treebank

from sitrep.parser.card import Card
from sitrep.parser.fit import fit
from sitrep.parser.parser import Parser
from sitrep.parser.settings import ParserSettings
from sitrep.parser.spacing import naturally_spaced
from sitrep.training.job import Job, Progress


def train(shared: Path, name: str, work: Path, settings: ParserSettings) -> None:
    sentences = treebank(shared, name, "train")
    if name == "kaist":
        dev = treebank(shared, name, "dev")
    else:
        sentences, dev = [s for at, s in enumerate(sentences) if at % 20], sentences[::20]
    job = Job(checkpoint=work / "checkpoint.safetensors", on_progress=show)
    print(fit(examples(sentences), examples(dev), {}, work / "model", settings, job))
    print(f"{time.process_time():.0f} CPU seconds in this process")


def show(at: Progress) -> None:
    if at.dev_loss is not None:
        print(
            f"step {at.step}, {at.seconds:.0f} s: {at.dev_loss:.2%} wrong on dev", file=sys.stderr
        )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("treebank", choices=("kaist", "gsd"))
    parser.add_argument("--work", type=Path, required=True, help="for the model and checkpoints")
    parser.add_argument("--settings", default="{}", help="changes to the preset, as JSON")
    parser.add_argument("--split", help="what to score (default: Kaist's test or GSD's dev)")
    given = parser.parse_args()
    folder = given.work / "model"
    if not folder.exists():
        settings = ParserSettings.model_validate_json(given.settings)
        train(given.shared, given.treebank, given.work, settings)
    model, categories = Parser.load(folder), Card.load(folder).lexicon.categories
    split = given.split or {"kaist": "test", "gsd": "dev"}[given.treebank]
    gold = treebank(given.shared, given.treebank, split)
    # Kaist's text has a space after every word, so its punctuation is attached by rule.
    raw = [(naturally_spaced(s, categories) if given.treebank == "kaist" else s).text for s in gold]
    for form, found in (
        ("pretokenized", model.parse(tokenized(gold), pretokenized=True)),
        ("raw", model.parse(raw)),
    ):
        print(given.treebank, split, len(gold), "sentences,", form, scores(gold, found))
        text = "".join(sentence.conllu() + "\n" for sentence in found)
        (given.work / f"{split}-{form}.conllu").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
