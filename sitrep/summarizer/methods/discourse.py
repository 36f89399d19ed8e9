"""Discourse: prefers nuclei to satellites, as told by the connective that opens a sentence.

This is not an RST parser. It builds no tree, and sees only relations that a connective marks
between neighbouring sentences.
"""

import re

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector, scaled
from sitrep.summarizer.methods import lexrank
from sitrep.summarizer.methods.context import Context

_OPENING = r"\W*(?:{})(?!\w)"
# (connectives, the sentence's weight, the weight of the one before it)
_RELATIONS = tuple(
    (re.compile(_OPENING.format(connectives), re.IGNORECASE), own, before)
    for connectives, own, before in (
        (  # conclusion
            "결론적으로|결론은|요컨대|요약하면|종합하면|정리하면|결국|핵심은|"
            "in (?:conclusion|summary|short|sum)|"
            "overall|to sum up|all in all|taken together|we conclude",
            3.0, 1.0,
        ),
        (  # result
            "따라서|그러므로|그래서|그 결과|이에 따라|이로 인해|"
            "therefore|thus|hence|consequently|as a result",
            2.0, 0.8,
        ),
        (  # contrast and concession
            "그러나|하지만|그렇지만|그런데도?|그럼에도|however|but|yet|nevertheless|nonetheless",
            1.5, 0.7,
        ),
        (  # example, restatement and evidence
            "예를 들(?:어|면)|예컨대|가령|이를테면|즉|다시 말(?:해|하면)|왜냐하면|"
            "구체적으로|실제로|for (?:example|instance)|in other words|specifically|in fact|"
            "this is because",
            0.25, 1.5,
        ),
        (  # addition and aside
            "또한?|그리고|게다가|아울러|더불어|참고로|한편|물론|다만|이 ?밖에도?|"
            "also|and|moreover|furthermore|besides|in addition|additionally|"
            "incidentally|by the way|of course|plus",
            0.5, 1.1,
        ),
    )
)  # fmt: skip


def score(corpus: SentencePool, context: Context) -> Vector:
    return nuclearity(corpus) * (0.5 + scaled(lexrank.score(corpus, context)))


def nuclearity(corpus: SentencePool) -> Vector:
    """Above 1 for a nucleus, below 1 for a satellite."""
    weights = np.ones(len(corpus))
    for row, passage in enumerate(corpus.passages):
        for connective, own, before in _RELATIONS:
            if connective.match(passage.text):
                weights[row] *= own
                if row and passage.place and corpus.passages[row - 1].index == passage.index - 1:
                    weights[row - 1] *= before
                break
    return weights
