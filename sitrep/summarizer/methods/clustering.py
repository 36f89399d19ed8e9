"""Clustering: k-means over the sentences, and the most typical one of each cluster."""

import warnings

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods.context import Context

_MOST_CLUSTERS = 50
_OTHER_MEMBER = 0.25


def score(corpus: SentencePool, context: Context) -> Vector:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    # A term of a single sentence says nothing of likeness, and would only widen the centres.
    vectors = corpus.vectors[:, np.flatnonzero(corpus.presence.sum(axis=0) > 1)]
    if not vectors.nnz:
        return np.ones(len(corpus))
    count = min(context.wanted, len(corpus), _MOST_CLUSTERS)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
        means = KMeans(count, n_init=3, max_iter=30, random_state=0).fit(vectors)
    labels = means.labels_
    closeness = (vectors @ means.cluster_centers_.T)[np.arange(len(corpus)), labels]
    scores = np.zeros(len(corpus))
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        weight = 1 + len(members) / len(corpus)
        scores[members] = _OTHER_MEMBER * weight * closeness[members]
        scores[members[closeness[members].argmax()]] = weight
    return scores
