"""Write a small treebank of the simulator's language: morphemes by Kiwi, and heads by rule."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sitrep.interface.errors import InputError
from sitrep.simulator.documents import simulate_documents
from sitrep.simulator.edits import simulate_edits
from sitrep.simulator.head_rules import attach
from sitrep.text.analyser import KiwiAnalyser, Word
from sitrep.text.conllu import Sentence, Token
from sitrep.text.sentences import split_sentences

_MOST = 20_000
_OWN_SEEDS = 1 << 41  # so that the texts differ from the other inputs of the same seed
_ORIGIN = "# source = synthetic, model-labelled: morphemes by Kiwi, heads by rule\n"
_WORD = re.compile(r"(?:\w|(?<=[0-9A-Za-z])[.,:/](?=[0-9A-Za-z])|(?<=\w)-(?=\w)|(?<=\d)%)+|\S")
_UPOS = {
    "noun": "NOUN", "name": "PROPN", "pronoun": "PRON", "number": "NUM", "verb": "VERB",
    "adjective": "ADJ", "modifier": "ADV", "particle": "ADP", "symbol": "PUNCT",
}  # fmt: skip


def simulate_treebank(out: Path, sentences: int = 600, seed: int = 0) -> list[Path]:
    """Write one CoNLL-U file into `out/treebank/`. The same arguments give the same bytes."""
    if not 1 <= sentences <= _MOST:
        raise InputError(f"sentences must be from 1 to {_MOST}, not {sentences}.")
    if seed < 0:
        raise InputError(f"seed must be 0 or more, not {seed}.")
    blocks = [
        _ORIGIN + replace(sentence, sent_id=f"synthetic-{seed}-{number}").conllu() + "\n"
        for number, sentence in enumerate(islice(_labelled(sentences, seed), sentences), 1)
    ]
    path = out / "treebank" / f"synthetic-{seed}-model-labelled.conllu"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(blocks), encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"Cannot write a treebank into {path}: {error.strerror}.") from error
    return [path]


def _labelled(wanted: int, seed: int) -> Iterator[Sentence]:
    for text in _texts(wanted, seed):
        if tokens := _tokens(text, KiwiAnalyser().analyse([text])[0]):
            yield Sentence(attach(tokens))


def _texts(wanted: int, seed: int) -> list[str]:
    """More sentences than are wanted: of reports, their edited forms, documents and claims."""
    with TemporaryDirectory() as folder:
        paths = simulate_edits(Path(folder), 20 + wanted, _OWN_SEEDS + seed)
        paths += simulate_documents(Path(folder), min(1000, 4 + wanted // 25), _OWN_SEEDS + seed)
        texts = []
        for path in paths:
            with path.open(encoding="utf-8", newline="") as file:
                for row in csv.DictReader(file):
                    texts += [row.get(name, "") for name in ("target", "text", "claim", "summary")]
    distinct = list(dict.fromkeys(one for text in texts for one in split_sentences(text)))
    Random(seed).shuffle(distinct)
    return distinct


def _tokens(text: str, words: Sequence[Word]) -> list[Token] | None:
    """Marks become words of their own. None where Kiwi's morphemes do not part there."""
    morphemes = [morpheme for word in words for morpheme in word.morphemes]
    tokens = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        own = [one for one in morphemes if start <= one.start < end]
        if not own or own[-1].end > end or own[0].start > start:
            return None
        tags = tuple(one.tag.partition("-")[0] for one in own)
        upos = "VERB" if "XSV" in tags else _UPOS.get(own[0].category, "NOUN")
        spaced = not text[end : end + 1].strip()
        tokens.append(
            Token(match[0], tuple(one.form for one in own), tags, upos, space_after=spaced)
        )
    return tokens
