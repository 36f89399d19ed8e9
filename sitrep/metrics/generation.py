"""BLEU-4, ROUGE-4 F1, chrF and exact match, for any system that writes text."""

from collections.abc import Sequence
from itertools import islice, zip_longest

import numpy as np
import sacrebleu
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric as SacreMetric

from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.rouge import rouge
from sitrep.text.tokenizers import Tokenizer


class TextMetrics:
    """Every reference of an example counts: they are alternatives."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._bleu = BLEU(tokenize="none", force=True)
        self._chrf = CHRF(lowercase=tokenizer.lowercase)
        tokens, sacre = tokenizer.signature, f"sacrebleu:{sacrebleu.__version__}"
        case = tokens.split("|")[1]
        self.metrics = (
            _from_sacrebleu("bleu", f"refs:all|{tokens}|smooth:exp|{sacre}", self._bleu),
            Metric("rouge-4", f"refs:average|{tokens}|f1", ratio),
            _from_sacrebleu("chrf", f"refs:best|{case}|nc:6|nw:0|{sacre}", self._chrf),
            Metric("exact", "refs:any|case:mixed|spaces:folded", ratio),
        )

    def count(self, texts: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Counts]:
        tokens = self._tokenizer(texts)
        flat = iter(self._tokenizer([text for own in references for text in own]))
        wanted = [list(islice(flat, len(own))) for own in references]
        joined = [[" ".join(reference) for reference in own] for own in wanted]
        pairs = zip(tokens, wanted, strict=True)
        overlaps = [rouge("rouge-4", [text], [[one] for one in own]).f for text, own in pairs]
        exact = [t.split() in map(str.split, own) for t, own in zip(texts, references, strict=True)]
        return {
            "bleu": _statistics(self._bleu, [" ".join(own) for own in tokens], joined),
            "rouge-4": np.array([(f, 1.0) for f in overlaps]),
            "chrf": _statistics(self._chrf, texts, references),
            "exact": np.array([(hit, 1.0) for hit in exact]),
        }


# sacrebleu's own significance tests use these two methods; it has no public name for them.
def _from_sacrebleu(name: str, signature: str, metric: SacreMetric) -> Metric:
    def formula(counts: Counts) -> float:
        return min(100.0, metric._compute_score_from_stats(counts.astype(int).tolist()).score)

    return Metric(name, signature, formula)


def _statistics(
    metric: SacreMetric, texts: Sequence[str], references: Sequence[Sequence[str]]
) -> Counts:
    columns = list(zip_longest(*references))
    return np.array(metric._extract_corpus_statistics(texts, columns), dtype=float)
