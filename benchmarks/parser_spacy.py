"""The peer for `parser_speed.py`: spaCy's tagger and parser, in an environment of its own.

`train` makes spaCy's default `efficiency` pipeline with all of the treebank's tags and labels. It
gets only enough updates to be timed: its speed does not depend on how well it has learned.
"""

import gc
import gzip
import sys
import time
from pathlib import Path
from random import Random

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc
from spacy.training import Example

UPDATES, BATCH = 100, 32


def train(treebank: str, folder: str) -> None:
    spacy.util.fix_random_seed(0)
    config = init_config(lang="xx", pipeline=["tagger", "parser"], optimize="efficiency")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    examples = []
    for block in gzip.decompress(Path(treebank).read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line[0] != "#"]
        words, tags = [row[1] for row in rows], [row[4] for row in rows]
        heads = [int(row[6]) - 1 if row[6] != "0" else at for at, row in enumerate(rows)]
        deps = [row[7] if row[6] != "0" else "ROOT" for row in rows]
        gold = Doc(nlp.vocab, words, tags=tags, heads=heads, deps=deps)
        examples.append(Example(Doc(nlp.vocab, words), gold))
    optimizer, random = nlp.initialize(lambda: examples), Random(0)
    for _ in range(UPDATES):
        nlp.update(random.sample(examples, BATCH), sgd=optimizer)
    nlp.to_disk(folder)


def serve(folder: str, text: str) -> None:
    """Each line of input names a number of processes, and is answered with the seconds taken."""
    lines = Path(text).read_text("utf-8").splitlines()
    gc.set_threshold(100_000, 10, 10)
    print("ready", flush=True)
    for processes in sys.stdin:
        nlp = spacy.load(folder)
        started = time.perf_counter()
        list(nlp.pipe(lines, batch_size=256, n_process=int(processes)))
        print(time.perf_counter() - started, flush=True)


if __name__ == "__main__":
    {"train": train, "serve": serve}[sys.argv[1]](*sys.argv[2:])
