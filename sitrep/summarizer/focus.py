"""What this reader wants: a weight for each sentence, where 0 leaves it out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sitrep.interface.errors import InputError
from sitrep.summarizer.corpus import SentencePool, Vector, scaled
from sitrep.summarizer.profile import Profile
from sitrep.summarizer.sentiment import polarity
from sitrep.summarizer.wording import Wording, analyse, is_korean

_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}
_LIKED = 50
_HEADING = 0.02


@dataclass(frozen=True)
class Focus:
    query: str | None = None
    read: Sequence[Wording] = ()
    profile: Profile | None = None
    sentiment: str | None = None

    def __post_init__(self) -> None:
        if self.sentiment not in (None, *_SIGNS):
            raise InputError(f"{self.sentiment} is no sentiment. Choose from: {', '.join(_SIGNS)}.")

    def weigh(self, corpus: SentencePool) -> tuple[Vector, str]:
        """The weights, and why they are all 0 if they are."""
        weights = np.array([_HEADING if one.is_heading else 1 for one in corpus.passages], float)
        for factor, why in (
            (self._relevance, "No sentence has a word of the query."),
            (self._mood, f"No sentence is {self.sentiment}."),
            (self._taste, "The profile leaves no sentence."),
            (self._novelty, "Nothing is new."),
        ):
            weights *= factor(corpus)
            if not weights.any():
                return weights, why
        return weights, ""

    def _relevance(self, corpus: SentencePool) -> Vector | float:
        if self.query is None:
            return 1
        found = _mentions(corpus, self.query, "The query")
        rarity = np.log((1 + len(corpus)) / (1 + found.sum(axis=1))) + 1
        return scaled(rarity @ found) ** 3

    def _mood(self, corpus: SentencePool) -> Vector | float:
        if self.sentiment is None:
            return 1
        return np.sign(list(map(polarity, corpus.wordings))) == _SIGNS[self.sentiment]

    def _taste(self, corpus: SentencePool) -> Vector | float:
        if self.profile is None:
            return 1
        likes, dislikes = (
            sum(_mentions(corpus, topic, "The profile's topic").all(axis=0) for topic in topics)
            for topics in (self.profile.likes, self.profile.dislikes)
        )
        weights = np.ones(len(corpus)) * np.where(dislikes, 0, 1.0 + _LIKED * likes)
        for topic, weight in self.profile.weights.items():
            weights[_mentions(corpus, topic, "The profile's topic").all(axis=0)] *= weight
        return weights

    def _novelty(self, corpus: SentencePool) -> Vector:
        known = {wording.gist for wording in self.read}
        return np.array([wording.gist not in known for wording in corpus.wordings], float)


def _mentions(corpus: SentencePool, text: str, what: str) -> np.ndarray:
    """(the text's terms, sentences). A Korean noun also counts inside a longer one: 철원군."""
    (wording,) = analyse([text])
    if not (terms := dict.fromkeys(wording.terms or wording.tokens)):
        raise InputError(f'{what} "{text}" has no word to look for.')
    found = np.zeros((len(terms), len(corpus)), bool)
    for row, term in enumerate(terms):
        found[row] = [
            term in (own.terms if wording.terms else own.tokens) for own in corpus.wordings
        ]
        if len(term) > 1 and is_korean(term[0]):
            found[row] |= [term in passage.text for passage in corpus.passages]
    return found
