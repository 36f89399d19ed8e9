"""Continuous LexRank: PageRank over the TF-IDF cosines of all pairs of sentences."""

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.methods.pagerank import pagerank


def score(corpus: SentencePool, context: Context) -> Vector:
    # W = V Vᵀ less its diagonal, so W x takes two sparse products and no pair is ever formed.
    vectors = corpus.vectors
    own = vectors.power(2).sum(axis=1)
    return pagerank(lambda x: vectors @ (x @ vectors) - own * x, len(corpus))
