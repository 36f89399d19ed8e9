"""GRAPHSUM: PageRank over correlated terms, and how much of that graph a sentence covers."""

import numpy as np
from scipy.sparse import csr_array

from sitrep.summarizer.corpus import SentencePool, Vector, scaled
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.methods.pagerank import pagerank

_MOST_TERMS = 1000
_LEAST_SUPPORT, _LEAST_SHARE = 2, 0.005  # sentences that a term or a pair must be in
_POSITIVE_LIFT, _NEGATIVE_LIFT = 1.0, 0.5
_BLOCK = 4096


def score(corpus: SentencePool, context: Context) -> Vector:
    least = max(_LEAST_SUPPORT, _LEAST_SHARE * len(corpus))
    support = corpus.presence.sum(axis=0)
    frequent = np.argsort(-support, kind="stable")[: min(_MOST_TERMS, (support >= least).sum())]
    terms = corpus.presence[:, frequent]
    together = (terms.T @ terms).toarray()  # (terms, terms)
    expected = np.outer(support[frequent], support[frequent]) / len(corpus)
    np.fill_diagonal(together, 0)
    np.fill_diagonal(expected, 0)
    positive = together * ((together >= least) & (together >= _POSITIVE_LIFT * expected))
    negative = expected * ((expected >= least) & (together <= _NEGATIVE_LIFT * expected))
    # A term that avoids other frequent ones belongs to a side topic, and loses rank.
    agreement = (1 + positive.sum(axis=1)) / (1 + (positive + negative).sum(axis=1))
    ranks = pagerank(lambda x: positive @ x, len(frequent)) * agreement
    relevance = terms @ ranks / np.sqrt(1 + corpus.counts.sum(axis=1))
    return scaled(relevance) + scaled(_covered(terms, positive) / corpus.words)


def _covered(terms: csr_array, edges: np.ndarray) -> Vector:
    """The weight of the edges that have both ends in each sentence."""
    blocks = (terms[start : start + _BLOCK] for start in range(0, terms.shape[0], _BLOCK))
    return np.concatenate([block.multiply(block @ edges).sum(axis=1) for block in blocks])
