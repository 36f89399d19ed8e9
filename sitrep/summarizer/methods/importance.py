"""Importance, by the kind of text: a log's grave and rare entries, or an article's topic.

In an article, position and the title are evidence. Lines in no order, and many documents at once,
go by consensus.
"""

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector, scaled
from sitrep.summarizer.logs import gravity
from sitrep.summarizer.methods import consensus, features
from sitrep.summarizer.methods.context import Context

_WITHDRAWAL = 3  # that a report was false is news, but it is not the event that it names
_HEAP = 40  # sentences
_MANY_DOCUMENTS = 10


def score(corpus: SentencePool, context: Context) -> Vector:
    if context.is_log:
        return _of_entries(corpus)
    return (features if _is_article(corpus) else consensus).score(corpus, context)


def _of_entries(corpus: SentencePool) -> Vector:
    grave = np.array(
        [gravity(one.text) if one.corrects is None else _WITHDRAWAL for one in corpus.passages]
    )
    worded = corpus.presence.multiply([term[0].isalpha() for term in corpus.vocabulary]).tocsr()
    rarity = scaled(worded @ corpus.idf / np.maximum(1, worded.sum(axis=1)))
    repeats = np.array([one.repeats for one in corpus.passages])
    # A loss is no smaller for having happened twice, but anything else is less of an event.
    return grave * (0.5 + rarity) / np.where(grave > 3, 1, np.sqrt(repeats))


def _is_article(corpus: SentencePool) -> bool:
    """A long run of sentences that nearly all name one thing is a heap of remarks on it."""
    is_heap = len(corpus) >= _HEAP and corpus.presence.sum(axis=0).max(initial=0) > 0.6 * len(
        corpus
    )
    documents = len({one.source for one in corpus.passages})
    return bool(corpus.places.any()) and documents < _MANY_DOCUMENTS and not is_heap
