"""Training tokens a second on a GPU, against `Seq2SeqTrainer`, on synthetic logs.

The weights are random and of KE-T5-base's size. Only `sitrep/` is needed. The figure is reports a
second times the peer's tokens a report, since references and added words shorten ours.
"""

import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from paper_trainer import paper_trainer
from stand_ins import KE_T5_BASE, random_checkpoint, simulated_examples
from transformers import AutoTokenizer, T5ForConditionalGeneration, TrainerCallback

from sitrep import linearize
from sitrep.training.job import Job
from sitrep.writer.fit_network import prepare
from sitrep.writer.settings import PRESETS, WriterSettings

WARM_UP = 5


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--small-on-cpu", action="store_true", help="only checks that this runs")
    arguments = parser.parse_args()
    if not torch.cuda.is_available() and not arguments.small_on_cpu:
        return print("Skipped: there is no GPU.", file=sys.stderr)
    device = "cpu" if arguments.small_on_cpu else "cuda"
    examples = simulated_examples(4000)
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = arguments.shared / "data" / "ke-t5-vocab" / "spiece.model"
        random_checkpoint(
            Path(folder), vocabulary, **({} if arguments.small_on_cpu else KE_T5_BASE)
        )
        settings = WriterSettings(**PRESETS["gpu"] | {"pretrained": folder})
        steps = iter(prepare(examples, [], settings, Job()).loop)
        ours = [time.monotonic() for _ in islice(steps, WARM_UP + arguments.steps)]
        del steps
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = T5ForConditionalGeneration.from_pretrained(folder).to(device)
    encode = tokenizer.encode
    rows = [
        {"input_ids": encode(linearize(e.input)), "labels": encode(e.references[0])}
        for e in examples
    ]
    theirs = []

    class Timer(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            torch.get_device_module(device).synchronize()
            theirs.append(time.monotonic())
            control.should_training_stop = len(theirs) == len(ours)

    paper_trainer(model, tokenizer, rows, Timer(), bf16=device == "cuda").train()
    tokens = 64 * sum(len(row["input_ids"]) + len(row["labels"]) for row in rows) / len(rows)
    for name, times in (("sitrep", ours), ("Seq2SeqTrainer", theirs)):
        print(
            f"{name}: {arguments.steps * tokens / (times[-1] - times[WARM_UP - 1]):,.0f} tokens/s"
        )
    return None


if __name__ == "__main__":
    main()
