"""The summarizer's speed: beside sumy on 3,000 sentences, and alone on 100,000."""

import csv
import gzip
import json
import resource
import signal
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.command_line import options
from benchmarks.summarizer_data import lines, opinosis
from sitrep.data.documents import Document
from sitrep.summarizer.condensing import Request, condense
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.methods.catalogue import EXTRACTIVE
from sitrep.summarizer.resources import Resources
from sitrep.summarizer.selection import Budget
from sitrep.summarizer.summarizer import Summarizer


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def distinct_sentences(shared: Path, count: int) -> list[str]:
    """Opinosis, then SciFact's abstracts, E2E's references and WikiSplit's sources."""
    found = dict.fromkeys(one for part in opinosis(shared) for t in part for one in lines(t.input))
    for name, read in (
        (
            "scifact/corpus.jsonl",
            lambda file: (s for row in file for s in json.loads(row)["abstract"]),
        ),
        ("e2e/train.csv", lambda file: (row["ref"] for row in csv.DictReader(file))),
        ("wikisplit/tune.tsv", lambda file: (row.partition("\t")[0] for row in file)),
        ("wikisplit/validation.tsv", lambda file: (row.partition("\t")[0] for row in file)),
    ):
        if len(found) < count:
            with gzip.open(shared / f"data/{name}.gz", "rt", encoding="utf-8") as file:
                found |= dict.fromkeys(" ".join(text.split()) for text in read(file))
    return list(found)[:count]


def beside_sumy(shared: Path, patience: int) -> None:
    """From text to a ranking, tokenization included. Needs `pip install sumy`."""
    from benchmarks.summarizer_peer import ranking
    from sitrep.summarizer.wording import stem

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    sentences = distinct_sentences(shared, 3000)
    for method in ("textrank", "lexrank"):
        stem.cache_clear()
        ours = seconds(
            partial(Summarizer().summarize, "\n".join(sentences), method=method, lines=True)
        )
        try:
            signal.alarm(patience)
            theirs, bound = seconds(partial(ranking, method, sentences)), ""
        except TimeoutError:
            theirs, bound = patience, "over "
        signal.alarm(0)
        print(
            f"{method}: ours {ours:.2f} s, sumy {bound}{theirs:.1f} s, {bound}{theirs / ours:.0f}x"
        )


def at_scale(shared: Path) -> None:
    text = "\n".join(distinct_sentences(shared, 101_000))
    started = time.perf_counter()
    read = SentencePool.of([Document("", text)], lines=True).where(
        range(100_000)
    )  # some have no word
    print(f"{len(read):,} sentences, tokenized in {time.perf_counter() - started:.1f} s")
    for method in (name for name in EXTRACTIVE if name != "supervised"):
        fresh = SentencePool(read.passages, read.wordings)  # no matrix is left from another method
        took = seconds(partial(condense, fresh, Request(method, Budget(10)), Resources()))
        print(f"{method}: {took:.1f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("part", choices=("sumy", "scale"))
    parser.add_argument("--patience", type=int, default=25, help="seconds for sumy; 0 is no limit")
    arguments = parser.parse_args()
    if arguments.part == "sumy":
        beside_sumy(arguments.shared, arguments.patience)
    else:
        at_scale(arguments.shared)


if __name__ == "__main__":
    main()
