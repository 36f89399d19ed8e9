"""A sentence classifier: logistic regression over the other methods' evidence and cue words."""

import time
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack, vstack
from scipy.special import expit

from sitrep.data.example import Example
from sitrep.metrics.rouge import rouge
from sitrep.summarizer.card import Classifier
from sitrep.summarizer.corpus import SentencePool, Vector, count_matrix, numbered, scaled
from sitrep.summarizer.methods import consensus, discourse, features, lexrank
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.wording import analyse
from sitrep.text.sentences import split_sentences

_LEAST_DOCUMENTS, _MOST_CUES = 3, 20_000
_NEARLY_BEST = 0.9
_FEWEST_READ = 20  # documents, however short the time


def score(corpus: SentencePool, context: Context) -> Vector:
    classifier = context.resources.card.classifier
    assert classifier is not None
    cues = _cues(corpus, numbered([classifier.tokens])) @ np.array([*classifier.tokens.values()])
    weighted = [classifier.features.get(name, 0) * own for name, own in _measure(corpus).items()]
    return expit(classifier.bias + cues + np.sum(weighted, axis=0))


def train(
    examples: Sequence[Example[SentencePool]], until: float, notes: list[str]
) -> Classifier | None:
    """None if every sentence has the same label. `until` is a time on the monotonic clock."""
    from sklearn.linear_model import LogisticRegression

    measured: list[dict[str, Vector]] = []
    labels = []
    for example in examples:
        if len(measured) >= _FEWEST_READ and time.monotonic() > until:
            notes.append(
                f"the classifier had time for {len(measured)} of {len(examples)} documents"
            )
            break
        measured.append(_measure(example.input))
        labels += label(example.input, example.references)
    if len(set(labels)) < 2:
        return None
    corpora = [example.input for example in examples[: len(measured)]]
    seen = Counter(t for one in corpora for t in numbered(own.tokens for own in one.wordings))
    columns = numbered([[t for t, n in seen.most_common(_MOST_CUES) if n >= _LEAST_DOCUMENTS]])
    dense = np.vstack([np.column_stack(list(own.values())) for own in measured])
    rows = hstack([csr_array(dense), vstack([_cues(corpus, columns) for corpus in corpora])])
    model = LogisticRegression(C=3, max_iter=500).fit(rows, labels)
    weights = model.coef_[0].round(5).tolist()
    return Classifier(
        float(model.intercept_[0]),
        dict(zip(measured[0], weights, strict=False)),
        dict(zip(columns, weights[dense.shape[1] :], strict=True)),
    )


def label(corpus: SentencePool, references: Sequence[str]) -> list[bool]:
    """A sentence belongs in the summary if it is the closest, or nearly, to one of a reference."""
    wanted = np.zeros(len(corpus), bool)
    for target in analyse([one for text in references for one in split_sentences(text)]):
        overlaps = np.array(
            [
                sum(
                    rouge(name, [own.tokens], [[target.tokens]]).f
                    for name in ("rouge-1", "rouge-2")
                )
                for own in corpus.wordings
            ]
        )
        wanted |= scaled(overlaps) >= _NEARLY_BEST
    return wanted.tolist()


def _measure(corpus: SentencePool) -> dict[str, Vector]:
    return features.measure(corpus) | {
        "first": (corpus.places == 0).astype(float),
        "last": (corpus.places == corpus.places.max()).astype(float),
        "log-length": np.log(corpus.words / np.median(corpus.words)),
        "consensus": scaled(consensus.score(corpus, Context())),
        "lexrank": scaled(lexrank.score(corpus, Context())),
        "nuclearity": np.log(discourse.nuclearity(corpus)),
    }


def _cues(corpus: SentencePool, columns: dict[str, int]) -> csr_array:
    present = count_matrix((wording.tokens for wording in corpus.wordings), columns).sign()
    return present.multiply(1 / np.sqrt(np.maximum(present.sum(axis=1), 1))[:, None]).tocsr()
