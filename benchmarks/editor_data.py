"""Editing pairs for the editor's benchmarks: WikiSplit, and fusion pairs derived from Kaist."""

import csv
import gzip
import tempfile
from pathlib import Path
from random import Random

from sitrep.data.edit_requests import FUSION, SPLITTING, EditRequest
from sitrep.data.example import Example
from sitrep.simulator.edits import simulate_edits
from sitrep.text.conllu import Sentence, Token, read_sentences
from sitrep.text.tokenizers import kiwi

Pairs = list[Example[EditRequest]]

# What the second sentence opens with, once the ending that said so is gone.
_CONNECTIVES = {
    "고": "", "며": "", "으며": "", "지만": "하지만 ", "나": "그러나 ", "으나": "그러나 ",
    "어서": "그래서 ", "아서": "그래서 ", "므로": "그러므로 ", "으므로": "그러므로 ",
    "는데": "그런데 ", "ㄴ데": "그런데 ", "은데": "그런데 ",
}  # fmt: skip
_STEMS = {"pvg": "VV", "pvd": "VV", "xsv": "VV", "paa": "VA", "pad": "VA", "xsm": "VA", "jp": "VCP"}
_LEAST_WORDS = 3
CURVE_SAMPLE = 400  # the first pairs of WikiSplit validation, on which the learning curve is scored


def pair(source: str, target: str, task: str) -> Example[EditRequest]:
    return Example(EditRequest(source, task), (target,), slice=task)


def simulated(count: int, seed: int = 0) -> Pairs:
    with tempfile.TemporaryDirectory() as folder:
        (path,) = simulate_edits(Path(folder), count, seed)
        with path.open(encoding="utf-8", newline="") as file:
            return [pair(**row) for row in csv.DictReader(file)]


def wikisplit(shared: Path, part: str) -> Pairs:
    """Shuffled, because the files are in alphabetical order."""
    with gzip.open(
        shared / "data" / "wikisplit" / f"{part}.tsv.gz", "rt", encoding="utf-8"
    ) as file:
        rows = [line.rstrip("\n").replace(" <::::>", "").split("\t") for line in file]
    Random(0).shuffle(rows)
    return [pair(source, target, SPLITTING) for source, target in rows]


def kaist_fusion(shared: Path, part: str) -> Pairs:
    """The target is the treebank's sentence. The source is that sentence, cut at a connective.

    Cuts follow the treebank's own tags, and Kiwi conjugates the new final verb, so the editor's
    analysis and conjugation have no part in making the pairs.
    """
    path = shared / "data" / "ud-korean-kaist" / f"{part}.conllu.gz"
    sentences = read_sentences(gzip.decompress(path.read_bytes()).decode())
    pairs = [found for sentence in sentences if (found := _cut(sentence))]
    Random(0).shuffle(pairs)
    return pairs


def _cut(sentence: Sentence) -> Example[EditRequest] | None:
    tokens = sentence.tokens
    if tokens[-1].form != "." or any(t.upos == "PUNCT" and t.form != "," for t in tokens[:-1]):
        return None
    for at in range(_LEAST_WORDS - 1, len(tokens) - _LEAST_WORDS - 1):
        token = tokens[at]
        if token.tags[-1] not in ("ecc", "ecs") or token.morphemes[-1] not in _CONNECTIVES:
            continue
        if tokens[at + 1].tags[0] != "px" and (final := _as_final(token)):
            rest = tokens[at + 1 + (tokens[at + 1].form == ",") :]
            opening = _CONNECTIVES[token.morphemes[-1]]
            return pair(
                f"{_text(tokens[:at])} {final}. {opening}{_text(rest)}", _text(tokens), FUSION
            )
    return None


def _as_final(token: Token) -> str | None:
    """관측했고 as 관측했다, and 먹고 as 먹는다."""
    ending, before = token.morphemes[-1], token.tags[-2] if len(token.tags) > 1 else ""
    if before == "ep" and token.form.endswith(ending):
        return token.form.removesuffix(ending).removesuffix("으") + "다"
    if before not in _STEMS:
        return None
    *start, stem, _ = token.morphemes
    if not token.form.startswith("".join(start)):
        return None
    tag = "VA" if stem in ("있", "없") else _STEMS[before]
    return "".join(start) + kiwi().join([(stem, tag), ("는다" if tag == "VV" else "다", "EF")])


def _text(tokens: tuple[Token, ...]) -> str:
    return "".join(" " * (token.upos != "PUNCT") + token.form for token in tokens).strip()
