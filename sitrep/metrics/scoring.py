"""Scores any texts against their references, with the code that scores our own models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from unicodedata import normalize

from sitrep.errors import InputError
from sitrep.metrics import rouge
from sitrep.metrics.sari import sari
from sitrep.text.tokenizers import Tokenizer, TokenizerName

_SPLIT_MARK = "<::::>"  # WikiSplit's, between sentences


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
) -> Score:
    """`references[i]` are the alternatives for `texts[i]`. For ROUGE-L, a line is a sentence."""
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
        return _rouge(metric, texts, references, Tokenizer(tokenizer, lowercase), pooling)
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


def _rouge(
    name: str,
    texts: list[str],
    references: Sequence[Sequence[str]],
    tokenize: Tokenizer,
    pooling: rouge.Pooling,
) -> Score:
    found = [
        rouge.rouge(
            name, tokenize(text.splitlines()), [tokenize(r.splitlines()) for r in own], pooling
        )
        for text, own in zip(texts, references, strict=True)
    ]
    precision, recall, f = (100 * fmean(part) for part in zip(*found, strict=True))
    signature = f"refs:{pooling}|{tokenize.signature}|f1"
    return Score(name, f, signature, {"precision": precision, "recall": recall})


def _sari(
    sources: list[str], texts: list[str], references: Sequence[Sequence[str]], tokenize: Tokenizer
) -> Score:
    found = []
    for source, text, own in zip(sources, texts, references, strict=True):
        old, new, *wanted = tokenize(
            [one.replace(_SPLIT_MARK, " ") for one in (source, text, *own)]
        )
        found.append(sari(old, new, wanted))
    parts = {name: 100 * fmean(getattr(one, name) for one in found) for name in found[0]._fields}
    return Score("sari", fmean(parts.values()), f"refs:all|{tokenize.signature}|delete:f1", parts)
