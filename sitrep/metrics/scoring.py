"""Scores any texts against their references, with the code that scores our own models."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from unicodedata import normalize

from sitrep.interface.errors import InputError
from sitrep.metrics import rouge
from sitrep.metrics.sari import sari
from sitrep.text.sentences import split_sentences
from sitrep.text.tokenizers import Tokenizer, TokenizerName

_SEPARATOR = re.compile(r"<[^\w\s<>]{3,}>")  # as corpora put between sentences; it is no word


@dataclass(frozen=True)
class Score:
    """From 0 to 100. `parts` are ROUGE's precision and recall, or SARI's three."""

    metric: str
    value: float
    signature: str
    parts: Mapping[str, float] = field(default_factory=dict)


def score(
    metric: str,
    texts: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    sources: Sequence[str] | None = None,
    tokenizer: TokenizerName = "morpheme",
    lowercase: bool = False,
    pooling: rouge.Pooling = "average",
    stem: bool = False,
    split: bool = False,
) -> Score:
    """`references[i]` are the alternatives for `texts[i]`.

    For ROUGE-L a line is a sentence, unless `split` cuts the texts into sentences. `stem` has
    ROUGE compare English words by their Porter stems.
    """
    if not texts or len(references) != len(texts) or not all(references):
        raise InputError("There must be at least one text, and a reference for each.")
    if any(isinstance(own, str) for own in references):
        raise InputError("Give a list of references for each text, even if it has only one.")
    texts, references = _composed(texts), list(map(_composed, references))
    if metric == "sari":
        if sources is None or len(sources) != len(texts):
            raise InputError("SARI needs the source of each text.")
        return _sari(_composed(sources), texts, references, Tokenizer(tokenizer, lowercase=True))
    if rouge.NAME.fullmatch(metric):
        units = _Units(Tokenizer(tokenizer, lowercase or stem), stem, split)
        return _rouge(metric, texts, references, units, pooling)
    from sitrep.metrics.generation import TextMetrics

    metrics = TextMetrics(Tokenizer(tokenizer, lowercase))
    for known in metrics.metrics:
        if known.name == metric:
            counts = metrics.count(texts, references)[metric]
            return Score(metric, known.formula(counts.sum(axis=0)), known.signature)
    raise InputError(
        f"There is no metric named {metric}. Choose from: bleu, chrf, exact, sari, rouge-l, "
        "rouge-1 to rouge-9, rouge-sN, rouge-suN."
    )


def _composed(texts: Sequence[str]) -> list[str]:
    return [normalize("NFC", text) for text in texts]


@dataclass(frozen=True)
class _Units:
    """A text as ROUGE sees it: sentences of tokens."""

    tokenize: Tokenizer
    stem: bool
    split: bool

    @property
    def signature(self) -> str:
        return (
            self.tokenize.signature + "|stem:porter" * self.stem + "|lines:sentences" * self.split
        )

    def __call__(self, text: str) -> rouge.Sentences:
        sentences = self.tokenize(split_sentences(text) if self.split else text.splitlines())
        if not self.stem:
            return sentences
        from Stemmer import Stemmer

        stem = Stemmer("porter").stemWord
        # ROUGE-1.5.5 leaves short words alone.
        return [[stem(word) if len(word) > 3 else word for word in own] for own in sentences]


def _rouge(
    name: str,
    texts: list[str],
    references: Sequence[Sequence[str]],
    units: _Units,
    pooling: rouge.Pooling,
) -> Score:
    if pooling not in ("average", "best"):
        raise InputError(f"{pooling} is no way to pool references. Choose average or best.")
    found = [
        rouge.rouge(name, units(text), list(map(units, own)), pooling)
        for text, own in zip(texts, references, strict=True)
    ]
    precision, recall, f = (100 * fmean(part) for part in zip(*found, strict=True))
    signature = f"refs:{pooling}|{units.signature}|f1"
    return Score(name, f, signature, {"precision": precision, "recall": recall})


def _sari(
    sources: list[str], texts: list[str], references: Sequence[Sequence[str]], tokenize: Tokenizer
) -> Score:
    found = []
    for source, text, own in zip(sources, texts, references, strict=True):
        old, new, *wanted = tokenize([_SEPARATOR.sub(" ", one) for one in (source, text, *own)])
        found.append(sari(old, new, wanted))
    parts = {name: 100 * fmean(getattr(one, name) for one in found) for name in found[0]._fields}
    return Score("sari", fmean(parts.values()), f"refs:all|{tokenize.signature}|delete:f1", parts)
