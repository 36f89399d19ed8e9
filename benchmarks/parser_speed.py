"""Sentences a second on Kaist's test set: our parser, and spaCy's tagger and parser, in turns.

Both start from the same text with a freshly loaded model, whose loading is not timed. Both collect
garbage as rarely as the `sitrep` command does.
"""

import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from command_line import options
from parser_data import treebank

from sitrep.interface.process import collect_rarely
from sitrep.parser.parser import Parser


def ours(folder: Path, lines: list[str], threads: int) -> float:
    torch.set_num_threads(threads)
    model, started = Parser.load(folder), time.perf_counter()
    model.parse(lines)
    return time.perf_counter() - started


def spacy(peer: subprocess.Popen, processes: int) -> float:
    print(processes, file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="from parser_quality.py")
    parser.add_argument("--spacy-python", required=True, help="a Python that has spaCy")
    parser.add_argument("--spacy-model", required=True, help="from `parser_spacy.py train`")
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    collect_rarely()
    lines = [sentence.text for sentence in treebank(given.shared, "kaist", "test")]
    with TemporaryDirectory() as folder:
        (text := Path(folder, "test.txt")).write_text("\n".join(lines), encoding="utf-8")
        script = Path(__file__).with_name("parser_spacy.py")
        command = [given.spacy_python, script, "serve", given.spacy_model, text]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as peer:
            peer.stdout.readline()
            runs = {
                "sitrep, 1 thread": lambda: ours(given.model, lines, 1),
                "spaCy, 1 process": lambda: spacy(peer, 1),
                "sitrep, 2 threads": lambda: ours(given.model, lines, 2),
                "spaCy, 2 processes": lambda: spacy(peer, 2),
            }
            rounds = [{name: run() for name, run in runs.items()} for _ in range(given.rounds)]
    for name in runs:
        print(f"{name}: {len(lines) / median(one[name] for one in rounds):.0f} sentences a second")


if __name__ == "__main__":
    main()
