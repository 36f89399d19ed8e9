"""From sentences to a summary: focus, one method, and selection."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from sitrep.interface.errors import InputError
from sitrep.summarizer.corpus import MAX_SENTENCE_CHARACTERS, SentencePool, Vector, scaled
from sitrep.summarizer.corrections import corrected
from sitrep.summarizer.focus import Focus
from sitrep.summarizer.indicative import describe
from sitrep.summarizer.logs import is_log
from sitrep.summarizer.methods.catalogue import ABSTRACTIVE, EXTRACTIVE
from sitrep.summarizer.methods.context import Context, Draft
from sitrep.summarizer.repeats import folded
from sitrep.summarizer.resources import Resources
from sitrep.summarizer.selection import DIVERSITY, Budget, select
from sitrep.summarizer.settings import DEFAULT_METHOD, METHOD_NAMES, MethodName
from sitrep.summarizer.summary import Sentence, Summary
from sitrep.summarizer.wording import analyse

_LEAST_SCORE = 0.05  # so that a reader's weights can lift what the method finds worthless


@dataclass(frozen=True)
class Request:
    method: MethodName
    budget: Budget
    focus: Focus = field(default_factory=Focus)
    indicative: bool = False
    background: Mapping[str, int] = field(default_factory=dict)


def method_name(typed: str) -> MethodName:
    for name in METHOD_NAMES:
        if name == typed.lower():
            return name
    raise InputError(f"There is no method named {typed}. Choose from: {', '.join(METHOD_NAMES)}.")


def term_counts(corpora: Iterable[SentencePool]) -> Counter[str]:
    return Counter(term for one in corpora for wording in one.wordings for term in wording.terms)


def condense(corpus: SentencePool, request: Request, resources: Resources) -> Summary:
    notes = []
    if corpus.too_long:
        notes.append(
            f"Sentences longer than {MAX_SENTENCE_CHARACTERS:,} characters are left out: "
            f"{corpus.too_long}."
        )
    if in_log := is_log(corpus):
        corpus = corrected(corpus)
    weights, why = request.focus.weigh(corpus) if corpus else (np.zeros(0), "There is no text.")
    if why:
        return Summary((), request.method, (*notes, why))
    rows = np.flatnonzero(weights)
    corpus, weights = corpus.where(rows.tolist()), weights[rows]
    if in_log and request.method == "importance" and not request.indicative:
        corpus, kept = folded(corpus)
        weights = weights[kept]
    budget = request.budget
    wanted = int(min(budget.sentences, 1 + budget.words / corpus.words.mean()))
    background = request.background or resources.card.background
    context = Context(resources, wanted, background, notes, in_log)
    name, candidates, scores = _candidates(corpus, weights, request, context)
    diversity = 0 if name in ("lead", "neural") else DIVERSITY
    chosen = select(candidates, scores, budget, request.focus.read, diversity)
    if not chosen:
        shortest = candidates.words.min()
        notes.append(f"No sentence fits in {budget.words} words. The shortest has {shortest:.0f}.")
    repeats = Counter[str]()
    for one, wording in zip(corpus.passages, corpus.wordings, strict=True):
        repeats[wording.gist] += one.repeats
    sentences = []
    for row in sorted(chosen):
        one, score = candidates.passages[row], round(float(scores[row]), 4)
        count = repeats[candidates.wordings[row].gist] or 1
        found = Sentence(one.text, one.source, one.index, one.start, one.end, score, count)
        sentences.append(replace(found, corrected_by=one.corrected_by, corrects=one.corrects))
    return Summary(tuple(sentences), name, tuple(notes))


def _candidates(
    corpus: SentencePool, weights: Vector, request: Request, context: Context
) -> tuple[str, SentencePool, Vector]:
    name = request.method
    if request.indicative:
        draft = Draft(describe(corpus, weights, request.budget.words), 1, 0)
        return "indicative", _written([draft], corpus), np.ones(1)
    if name in ABSTRACTIVE:
        known = {wording.gist for wording in request.focus.read}
        drafts = ABSTRACTIVE[name](corpus, context)
        written = _written(drafts, corpus)
        if new := [row for row, one in enumerate(written.wordings) if one.gist not in known]:
            scores = np.array([drafts[row].score for row in new])
            origins = [drafts[row].row for row in new]
            return name, written.where(new), _weighted(scores, weights[origins])
        context.notes.append(f"The method {name} wrote nothing, so sentences are extracted.")
        name = DEFAULT_METHOD
    return name, corpus, _weighted(EXTRACTIVE[name](corpus, context), weights)


def _written(drafts: list[Draft], corpus: SentencePool) -> SentencePool:
    passages = [replace(corpus.passages[d.row], text=d.text, start=None, end=None) for d in drafts]
    wordings = zip(analyse([draft.text for draft in drafts]), drafts, strict=True)
    return SentencePool(
        passages, [replace(own, gist=d.version_of or own.gist) for own, d in wordings]
    )


def _weighted(scores: Vector, weights: Vector) -> Vector:
    return scaled((_LEAST_SCORE + scaled(scores)) * weights)
