"""Our sentence splitter beside Kiwi's, on sentences that are joined again into paragraphs.

python -m benchmarks.sentence_ends
"""

import csv
import gzip
import json
import re
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.command_line import options
from sitrep.text.sentences import sentence_spans
from sitrep.text.tokenizers import kiwi

Paragraph = tuple[str, set[int]]  # its text, and where each sentence but the last ends
_IN_A_PARAGRAPH = 5


def batched(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def joined(groups: list[list[str]], joint: str = " ") -> list[Paragraph]:
    return [
        (
            joint.join(own),
            {end - len(joint) for end in accumulate(len(s + joint) for s in own[:-1])},
        )
        for own in groups
    ]


def sets(shared: Path) -> Iterator[tuple[str, list[Paragraph]]]:
    treebank = gzip.decompress((shared / "data/ud-korean-gsd/dev.conllu.gz").read_bytes()).decode()
    pairs = json.loads(gzip.decompress((shared / "data/klue-nli/dev.json.gz").read_bytes()))
    for name, sentences in (
        ("UD Korean GSD, dev", re.findall("^# text = (.+)", treebank, re.MULTILINE)),
        ("KLUE-NLI premises, dev", list(dict.fromkeys(pair["premise"] for pair in pairs))),
    ):
        yield name, joined(batched(sentences, _IN_A_PARAGRAPH))
    reports = []
    for name in ("engagements", "supply", "contacts"):
        with (shared / "staff" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            reports += [row[-1] for row in list(csv.reader(file))[1:] if row[-1]]
    staff = [re.split(r"(?<=\.) ", " ".join(pair)) for pair in batched(reports, 2)]
    yield "Staff reports", joined(staff)
    yield "The same with no space", joined(staff, "")
    yield "The same with no full stop", joined([[s.rstrip(".") for s in own] for own in staff])


def score(split: Callable[[str], list[int]], paragraphs: list[Paragraph]) -> str:
    started = time.process_time()
    found = [set(split(text)[:-1]) for text, _ in paragraphs]
    seconds = time.process_time() - started
    right = sum(len(own & wanted) for own, (_, wanted) in zip(found, paragraphs, strict=True))
    return f"{right} | {sum(map(len, found)) - right} | {seconds:.2f}"


def main() -> None:
    given = options(__doc__).parse_args()
    started = time.process_time()
    kiwi().split_into_sents("시작.")
    print(f"Kiwi starts in {time.process_time() - started:.1f} CPU seconds.\n")
    print("| Text | Ends | Ours: found | wrong | s | Kiwi: found | wrong | s |")
    for name, paragraphs in sets(given.shared):
        ours = score(lambda text: [end for _, end in sentence_spans(text)], paragraphs)
        peer = score(lambda text: [one.end for one in kiwi().split_into_sents(text)], paragraphs)
        print(f"| {name} | {sum(len(ends) for _, ends in paragraphs)} | {ours} | {peer} |")


if __name__ == "__main__":
    main()
