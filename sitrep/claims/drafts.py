"""Which sentences of a document become claims, and which of those turn false."""

import re
from dataclasses import dataclass
from math import floor
from random import Random

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.claims.settings import ClaimSettings, Language
from sitrep.data.documents import Document, Label
from sitrep.text.sentences import split_sentences

_FEWEST_WORDS, _MOST_CHARACTERS = 3, 400


@dataclass(frozen=True)
class Draft:
    """A claim in the making. One with a `rejection` goes no further."""

    document: Document
    evidence: str
    language: Language
    false: bool = False
    topic: str = ""
    question: str = ""
    answer: str = ""
    rejection: str = ""

    @property
    def label(self) -> Label:
        return "refuted" if self.false else "supported"


def language_of(text: str) -> Language:
    syllables, letters = len(re.findall("[가-힣]", text)), len(re.findall("[A-Za-z]", text))
    return "ko" if 6 * syllables > letters else "en"


def candidates(document: Document, settings: ClaimSettings) -> list[Draft]:
    """Its statements, in an order that an edit elsewhere in the document does not change."""
    sentences = {
        sentence
        for sentence in split_sentences(document.text)
        if len(sentence) <= _MOST_CHARACTERS
        and len(sentence.split()) >= _FEWEST_WORDS
        and not sentence.startswith(("#", "|"))
        and not sentence.endswith(("?", ":"))
    }
    ordered = sorted(sentences, key=lambda one: fingerprint(settings.seed, document.doc_id, one))
    language = settings.language
    return [
        Draft(document, one, language_of(one) if language == "auto" else language)
        for one in ordered
    ]


def is_false(document: Document, place: int, settings: ClaimSettings) -> bool:
    """False claims come at even steps from a random start, so each document has its share."""
    start, share = Random(f"{settings.seed}/{document.doc_id}").random(), settings.false_share
    return floor(start + (place + 1) * share) > floor(start + place * share)
