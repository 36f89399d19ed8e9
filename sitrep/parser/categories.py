"""Learns what each tag of any tag set means, by setting the treebank beside Kiwi's analysis."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import name

from sitrep.parser.segments import morpheme_spans, segments_of
from sitrep.text.analyser import Category, KiwiAnalyser, sejong_category
from sitrep.text.conllu import Sentence

_SEJONG = re.compile(
    r"(N(N[GPB]|[PRAFV])|V([VAX]|C[PN])|M(M[ADN]?|A[GJ])|IC|J(K[SCGOBVQ]|[XC])|E([PFC]|T[NM])"
    r"|X(PN|S[NVAM]|R)|S([FPSEOWLHNB]|S[OC])|UN|[WZ]_[A-Z]+)(-[RI])?"
)
_EXAMPLES = 20  # sentences for each tag


def learn_categories(sentences: Sequence[Sentence]) -> dict[str, Category]:
    taken: Counter[str] = Counter()
    sample = []
    # A stride reaches all through a treebank that is sorted by source.
    for sentence in (one for start in range(97) for one in sentences[start::97]):
        tags = {tag for token in sentence.tokens for tag in token.tags}
        if any(taken[tag] < _EXAMPLES for tag in tags):
            taken.update(tags)
            sample.append(sentence)
    sejong = {tag: sejong_category(tag) for tag in sorted(taken) if _SEJONG.fullmatch(tag)}
    if len(sejong) < 0.8 * len(taken):
        sejong = {}  # another tag set that happens to share a few names
    sample = [one for one in sample if any(t not in sejong for w in one.tokens for t in w.tags)]
    votes: dict[str, dict[Category, float]] = defaultdict(lambda: defaultdict(float))
    for tag, category, weight in _votes(sample) if sample else ():
        votes[tag][category] += weight
    voted = {tag: max(own, key=own.__getitem__) for tag, own in votes.items()}
    return {tag: sejong.get(tag) or voted.get(tag, "other") for tag in sorted(taken)}


def _votes(sentences: Sequence[Sentence]) -> Iterator[tuple[str, Category, float]]:
    """The same morpheme in the same place counts fully, and another in that place a little."""
    forms = [["".join(token.form.split()) for token in one.tokens] for one in sentences]
    analysed = KiwiAnalyser().analyse(list(map(" ".join, forms)))
    for sentence, words in zip(sentences, analysed, strict=True):
        for token, word in zip(sentence.tokens, words, strict=True):
            at = word.start
            for segment in segments_of(token):
                spans = morpheme_spans(segment)
                for form, tag, (start, end) in zip(
                    segment.morphemes, segment.tags, spans, strict=True
                ):
                    for other in word.morphemes:
                        if other.start < at + end and at + start <= other.end:
                            same = _letters(other.form) == _letters(form)
                            if same or at + start < other.end:
                                yield tag, other.category, 1.0 if same else 0.1
                at += len(segment.surface)


def _letters(form: str) -> list[str]:
    """Unicode has a lone consonant in several forms, whose names end alike."""
    return [name(character, character).rpartition(" ")[2] for character in form]
