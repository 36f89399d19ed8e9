"""Statistical features: TF-IDF, position, length, likeness to the title, numbers and names."""

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector, scaled
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.wording import analyse

_WEIGHTS = {"tf-idf": 2, "position": 1, "length": 0.5, "title": 1, "numbers": 0.25, "names": 0.25}


def score(corpus: SentencePool, context: Context) -> Vector:
    return np.sum([_WEIGHTS[name] * own for name, own in measure(corpus).items()], axis=0)


def measure(corpus: SentencePool) -> dict[str, Vector]:
    """Each from 0 to 1. `tf-idf` is the cosine with the whole input's TF-IDF vector."""
    titles = corpus.vectors_of(analyse([passage.title for passage in corpus.passages]))
    return {
        "tf-idf": scaled(corpus.vectors @ (corpus.counts.sum(axis=0) * corpus.idf)),
        "position": 1 / np.sqrt(1 + corpus.places),
        "length": np.minimum(1, corpus.words / np.median(corpus.words)),
        "title": scaled(corpus.vectors.multiply(titles).sum(axis=1)),
        "numbers": np.array([any(map(str.isdigit, one.text)) for one in corpus.passages], float),
        "names": np.array([wording.names > 0 for wording in corpus.wordings], float),
    }
