"""TextRank: PageRank where an edge is shared terms over log |a| + log |b|."""

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.methods.pagerank import pagerank

_NEGLIGIBLE = 1e-11


def score(corpus: SentencePool, context: Context) -> Vector:
    # The divisor depends only on the two lengths. Its table of reciprocals is a Cauchy matrix,
    # which is F Fᵀ with about eight columns, so W = Σₖ diag(Fₖ) P Pᵀ diag(Fₖ) less its diagonal.
    lengths, which = np.unique(np.maximum(corpus.counts.sum(axis=1), 2), return_inverse=True)
    values, directions = np.linalg.eigh(1 / np.add.outer(np.log(lengths), np.log(lengths)))
    kept = values > _NEGLIGIBLE * values.max()
    factors = (directions[:, kept] * np.sqrt(values[kept]))[which]  # (sentences, columns)
    terms = corpus.presence[:, np.flatnonzero(corpus.presence.sum(axis=0) > 1)]
    own = terms.sum(axis=1) * np.square(factors).sum(axis=1)
    by_term = terms.T

    def times(x: Vector) -> Vector:
        return (terms @ (by_term @ (factors * x[:, None])) * factors).sum(axis=1) - own * x

    return pagerank(times, len(corpus))
