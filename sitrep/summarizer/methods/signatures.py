"""Topic signatures: the terms that the input has far more of than other text does."""

from collections.abc import Mapping

import numpy as np
from scipy.special import xlogy

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods.context import Context

_SIGNIFICANT = 10.83  # chi-squared at p = 0.001
_FEWEST = 5  # a short text has no significant term, so its likeliest ones stand in


def score(corpus: SentencePool, context: Context) -> Vector:
    """The density of signature terms, each weighted by the logarithm of its ratio."""
    ratios = log_likelihood_ratios(corpus, context.background)
    least = min(_SIGNIFICANT, np.sort(ratios)[-_FEWEST:].min(initial=_SIGNIFICANT))
    weights = np.where(ratios >= least, np.log1p(ratios), 0)
    return corpus.presence @ weights / (corpus.counts.sum(axis=1) + _FEWEST)


def log_likelihood_ratios(corpus: SentencePool, background: Mapping[str, int]) -> Vector:
    """Dunning's G² for each term; 0 for one that is no commoner here.

    With no background, it is text of the same size that uses every term equally.
    """
    here = corpus.counts.sum(axis=0)
    size, other_size = here.sum(), sum(background.values()) or here.sum()
    if background:
        there = np.array([background.get(term, 0) for term in corpus.vocabulary], float)
    else:
        there = np.full(len(here), size / max(len(here), 1))
    apart = _log_likelihood(here, size) + _log_likelihood(there, other_size)
    ratios = 2 * (apart - _log_likelihood(here + there, size + other_size))
    return np.where(here * other_size > there * size, np.maximum(ratios, 0), 0)


def _log_likelihood(hits: Vector, trials: float) -> Vector:
    return xlogy(hits, hits / trials) + xlogy(trials - hits, 1 - hits / trials)
