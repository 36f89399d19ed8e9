"""Time to a dev BLEU on E2E from t5-small: our training against `Seq2SeqTrainer`.

Both get one thread and the same precision, and are timed in CPU seconds. Each is scored on the same
100 dev tables at beam 3, every so many seconds. Scoring is not timed; preparing the data is.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import e2e_data
import e2e_scores
import torch
from command_line import options
from e2e_recipes import PRETRAINED
from paper_trainer import paper_trainer
from transformers import AutoTokenizer, T5ForConditionalGeneration, TrainerCallback

from sitrep import Writer, linearize
from sitrep.artifacts.pretrained import locate
from sitrep.interface.options import overlaid
from sitrep.interface.process import collect_rarely
from sitrep.training.device import has_fast_bf16
from sitrep.training.job import Job
from sitrep.writer.fit_network import prepare
from sitrep.writer.linearize import Mark
from sitrep.writer.settings import WriterSettings


class Clock:
    """Counts training time, and says when the target is reached or the time is up."""

    def __init__(self, name: str, target: float, every: float, limit: float) -> None:
        self.name, self.target, self.every, self.limit = name, target, every, limit
        self.seconds, self.best, self._resumed = 0.0, 0.0, time.process_time()

    def is_done(self, step: int, score: Callable[[], float]) -> bool:
        if (passed := time.process_time() - self._resumed) < self.every:
            return False
        self.seconds += passed
        self.best = max(self.best, bleu := score())
        print(f"{self.name}: {self.seconds:.0f} s, step {step}, BLEU {bleu:.2f}", flush=True)
        self._resumed = time.process_time()
        return self.best >= self.target or self.seconds >= self.limit


def ours(train: list, dev: list, clock: Clock) -> None:
    recipe = overlaid(PRETRAINED, {"schedule": {"batch_size": 16}})
    prepared = prepare(train, [], WriterSettings(**recipe), Job())

    def score() -> float:
        with tempfile.TemporaryDirectory() as folder:
            prepared.serve(Path(folder, "served"))
            prepared.card.save(Path(folder))
            reports = Writer.load(folder).write([example.input for example in dev])
        return e2e_scores.bleu([report.text for report in reports], dev)

    any(clock.is_done(progress.step, score) for progress in prepared.loop)


def theirs(train: list, dev: list, clock: Clock) -> None:
    folder = locate(PRETRAINED["pretrained"])
    tokenizer, model = (
        AutoTokenizer.from_pretrained(folder),
        T5ForConditionalGeneration.from_pretrained(folder),
    )
    tokenizer.add_tokens([mark.value for mark in Mark])  # the embedding has spare rows for these
    pairs = [(linearize(example.input), text) for example in train for text in example.references]
    sources, targets = (tokenizer(list(side))["input_ids"] for side in zip(*pairs, strict=True))
    rows = [{"input_ids": s, "labels": t} for s, t in zip(sources, targets, strict=True)]

    def score() -> float:
        model.eval()
        batch = tokenizer([linearize(one.input) for one in dev], padding=True, return_tensors="pt")
        ids = model.generate(**batch, num_beams=3, max_new_tokens=80)
        return e2e_scores.bleu(tokenizer.batch_decode(ids, skip_special_tokens=True), dev)

    class Stop(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            control.should_training_stop = clock.is_done(state.global_step, score)

    paper_trainer(model, tokenizer, rows, Stop(), has_fast_bf16(torch.device("cpu"))).train()


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--target", type=float, default=66)
    parser.add_argument("--minutes", type=float, default=8, help="when each side gives up")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    collect_rarely()
    train = e2e_data.load(arguments.shared, "train")
    dev = Random(0).sample(e2e_data.load(arguments.shared, "dev"), 100)
    clocks = []
    for train_one, every in ((ours, 25), (theirs, 50)):
        clocks.append(Clock(train_one.__name__, arguments.target, every, 60 * arguments.minutes))
        train_one(train, dev, clocks[-1])
    for clock in clocks:
        verb = "reached" if clock.best >= clock.target else "did not reach"
        print(f"{clock.name} {verb} {clock.target} in {clock.seconds:.0f} s; best {clock.best:.2f}")


if __name__ == "__main__":
    main()
