"""The Python API: summarizes documents, with or without a trained model."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.summarizer.profile import Profile
from sitrep.summarizer.summary import Summary

if TYPE_CHECKING:
    from sitrep.language_model.model import LanguageModel
    from sitrep.text.analyser import Analyser

Texts = str | Document | Iterable[str | Document]


class Summarizer:
    """`Summarizer()` has the methods that need no training. `load` opens a release.

    `parser` is for the method `predicates`: a parser, or its folder. `language_model` translates.
    """

    def __init__(
        self,
        *,
        parser: str | PathLike[str] | Analyser | None = None,
        language_model: LanguageModel | None = None,
    ) -> None:
        from sitrep.summarizer.resources import Resources

        self._resources = Resources(
            parser=Path(parser) if isinstance(parser, str | PathLike) else parser
        )
        self._language_model = language_model

    @classmethod
    def load(
        cls,
        folder: str | PathLike[str],
        *,
        parser: str | PathLike[str] | Analyser | None = None,
        language_model: LanguageModel | None = None,
    ) -> Summarizer:
        from sitrep.artifacts.manifest import verify_if_sealed
        from sitrep.summarizer.card import PARSER, Card

        folder = Path(folder)
        verify_if_sealed(folder)
        if parser is None and (folder / PARSER).is_dir():
            parser = folder / PARSER
        summarizer = cls(parser=parser, language_model=language_model)
        summarizer._resources.card, summarizer._resources.folder = Card.load(folder), folder
        return summarizer

    def summarize(
        self,
        documents: Texts,
        *,
        method: str | None = None,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        lines: bool = False,
        query: str | None = None,
        already_read: Texts = (),
        profile: Profile | None = None,
        sentiment: Literal["positive", "neutral", "negative"] | None = None,
        indicative: bool = False,
        background: Texts = (),
        language: Literal["ko", "en"] | None = None,
    ) -> Summary:
        """One summary of all the documents. A plain text's id is its position among them.

        Every budget that is given holds; `ratio` is a share of the sentences. `background` is
        text on other topics, for the method `signatures`.
        """
        from sitrep.summarizer.condensing import Request, condense, method_name, term_counts
        from sitrep.summarizer.corpus import SentencePool
        from sitrep.summarizer.focus import Focus
        from sitrep.summarizer.logs import is_log
        from sitrep.summarizer.selection import Budget
        from sitrep.summarizer.settings import DEFAULT_METHOD
        from sitrep.summarizer.translation import check_language, translate

        card = self._resources.card
        name = card.method if method is None else method_name(method)
        self._resources.check(name)
        check_language(language, self._language_model)
        _check_budget(sentences, words, ratio)
        read = SentencePool.of(_documents(already_read), lines).wordings
        focus = Focus(query, read, profile, sentiment)
        corpus = SentencePool.of(_documents(documents), lines)
        if method is None and card.knows_logs is False and is_log(corpus):
            name = DEFAULT_METHOD
        share = max(1, round(ratio * len(corpus))) if ratio else inf
        usual = inf if words or ratio else card.sentences
        budget = Budget(min(sentences or usual, share), words or inf)
        others = term_counts([SentencePool.of(_documents(background), lines)])
        summary = condense(
            corpus, Request(name, budget, focus, indicative, others), self._resources
        )
        if language and self._language_model:
            return translate(summary, language, self._language_model)
        return summary


def _check_budget(sentences: int | None, words: int | None, ratio: float | None) -> None:
    for name, value in (("sentences", sentences), ("words", words)):
        if value is not None and not value >= 1:
            raise InputError(f"{name} must be at least 1, not {value}.")
    if ratio is not None and not 0 < ratio <= 1:
        raise InputError(f"ratio must be above 0 and at most 1, not {ratio}.")


def _documents(texts: Texts) -> list[Document]:
    documents = []
    for number, one in enumerate([texts] if isinstance(texts, str | Document) else texts):
        if not isinstance(one, str | Document):
            raise InputError(f"A document is a text or a Document, not {type(one).__name__}.")
        documents.append(Document(str(number), one) if isinstance(one, str) else one)
    return documents
