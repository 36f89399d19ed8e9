"""An indicative summary: what the documents are and what they are about, not what they say."""

from collections.abc import Sequence

import numpy as np

from sitrep.summarizer.corpus import SentencePool, Vector
from sitrep.summarizer.wording import PREDICATE, english_words, is_korean, stem
from sitrep.text.particles import agree

_MOST_TOPICS = 5


def describe(corpus: SentencePool, weights: Vector, words: float) -> str:
    """One sentence in the input's main language, with as many topics as `words` allow."""
    korean = 2 * sum(is_korean(passage.text) for passage in corpus.passages) >= len(corpus)
    titles = list({passage.source: passage.title for passage in corpus.passages}.values())
    topics = _topics(corpus, weights)
    text = ""
    for title in (titles[0], ""):
        for count in range(len(topics), min(len(topics), 1) - 1, -1):
            realize = _in_korean if korean else _in_english
            text = realize(title, len(titles), len(corpus), topics[:count])
            if len(text.split()) <= words:
                return text
    return text


def _topics(corpus: SentencePool, weights: Vector) -> list[str]:
    terms = list(corpus.vocabulary)
    ranked = np.argsort(-(weights @ corpus.presence) * corpus.idf, kind="stable")
    named = (terms[column] for column in ranked)
    topics = [t for t in named if len(t) > 1 and t[0].isalpha() and not t.endswith(PREDICATE)]
    return [_as_written(term, corpus) for term in topics[:_MOST_TOPICS]]


def _as_written(term: str, corpus: SentencePool) -> str:
    row = next(row for row, wording in enumerate(corpus.wordings) if term in wording.terms)
    return next((w for w in english_words(corpus.passages[row].text) if stem(w) == term), term)


def _in_korean(title: str, documents: int, sentences: int, topics: Sequence[str]) -> str:
    named = f"「{title}」 {'등 ' * (documents > 1)}" if title else ""
    what = f"{named}문서 {documents}건의 문장 {sentences}개"
    if not topics:
        return f"{what}가 있다."
    return f"{what}는 {', '.join(topics)}{agree(topics[-1], '을/를')} 다룬다."


def _in_english(title: str, documents: int, sentences: int, topics: Sequence[str]) -> str:
    named = f" ({'such as ' * (documents > 1)}“{title}”)" if title else ""
    what = f"{_counted(sentences, 'sentence')} in {_counted(documents, 'document')}"
    return f"{what}{named}{', about ' * bool(topics)}{', '.join(topics)}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"
