"""Lead: every document's first sentence, then every second one, and so on."""

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.methods.context import Context


def score(corpus: SentencePool, context: Context) -> Vector:
    ranks = np.argsort(np.argsort(corpus.places, kind="stable"))
    return 1 - ranks / (2 * len(corpus))
