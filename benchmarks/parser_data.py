"""Reads the public treebanks, and scores a parser on them."""

import gzip
from collections.abc import Sequence
from pathlib import Path

from sitrep.data.example import Example
from sitrep.metrics.settings import MetricSettings
from sitrep.parser.problem import Parsing
from sitrep.text.conllu import Sentence, read_sentences


def treebank_text(shared: Path, name: str, split: str) -> str:
    path = shared / "data" / f"ud-korean-{name}" / f"{split}.conllu.gz"
    return gzip.decompress(path.read_bytes()).decode()


def treebank(shared: Path, name: str, split: str) -> list[Sentence]:
    return read_sentences(treebank_text(shared, name, split))


def examples(sentences: Sequence[Sentence]) -> list[Example[str]]:
    return [Example(one.text, (one.conllu(),), one.sent_id) for one in sentences]


def tokenized(sentences: Sequence[Sentence]) -> list[str]:
    return [" ".join(token.form for token in one.tokens) for one in sentences]


def scores(gold: Sequence[Sentence], found: Sequence[Sentence]) -> dict[str, float]:
    problem = Parsing(MetricSettings())
    counts = problem.count(examples(gold), [sentence.conllu() for sentence in found])
    return {m.name: round(m.formula(counts[m.name].sum(0)), 2) for m in problem.metrics}
