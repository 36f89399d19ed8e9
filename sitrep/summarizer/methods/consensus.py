"""Consensus: the sentence whose wording the others share most, for its length.

This is the overlap that it can expect with another sentence of the input, as ROUGE's F would count
it, so it favours what many say, said briefly.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from sitrep.summarizer.corpus import SentencePool, Vector, count_matrix, numbered, scaled
from sitrep.summarizer.methods.context import Context

# These were chosen on the tuning topics of benchmarks/summarizer_data.py.
_POWER = 0.75  # below 1, so that the commonest word does not decide alone
_FUNCTION_WORD = 0.5
_PADDING = 8  # tokens added to every length, so that a fragment does not win
_LATER = 0.5


def score(corpus: SentencePool, context: Context) -> Vector:
    tokens = [wording.tokens for wording in corpus.wordings]
    shared = _shared(corpus.presence)
    shared += _FUNCTION_WORD * _shared(count_matrix(tokens, numbered(tokens)).sign())
    pairs = numbered(map(pairwise, tokens))
    shared += _shared(count_matrix(map(pairwise, tokens), pairs).sign())
    lengths = np.array(list(map(len, tokens)))
    # An opening sentence stands on its own, where a later one may lean on it.
    return scaled(shared / (lengths + _PADDING)) * (_LATER + (1 - _LATER) / (1 + corpus.places))


def _shared(presence: csr_array) -> Vector:
    return presence @ (presence.sum(axis=0) - 1) ** _POWER
