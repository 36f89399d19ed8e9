"""Trains the methods that learn, compares all on dev, and saves a folder that serves the best."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median_high

from sitrep.artifacts.folders import include
from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.metrics.settings import MetricSettings
from sitrep.summarizer.card import NEURAL, PARSER, Card
from sitrep.summarizer.condensing import Request, condense, term_counts
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.logs import is_log
from sitrep.summarizer.methods import neural, supervised
from sitrep.summarizer.problem import Summarization
from sitrep.summarizer.resources import Resources
from sitrep.summarizer.selection import Budget
from sitrep.summarizer.settings import DEFAULT_METHOD, MethodName, SummarizerSettings
from sitrep.summarizer.summary import Summary
from sitrep.summarizer.wording import is_korean
from sitrep.text.sentences import split_sentences
from sitrep.training.job import Job, Outcome

# Shares of the time budget. Reading the documents and comparing the methods take the rest.
_CLASSIFIER_SHARE, _NEURAL_SHARE = 0.15, 0.6
_LEAST_LOGS = 0.25  # of train's documents, for its method to be trusted with a log


def fit(
    train: Sequence[Example[Document]],
    dev: Sequence[Example[Document]],
    upstream: Mapping[str, Path],
    folder: Path,
    settings: SummarizerSettings,
    job: Job,
) -> Outcome:
    started, parser = time.monotonic(), upstream.get("parser")
    deadline, notes = started + 60 * job.minutes, list[str]()
    train = _sample(train, settings.max_train_documents, job.seed, "train", notes)
    dev = _sample(dev, settings.max_dev_documents, job.seed, "dev", notes)
    taught, held = _read(train), _read(dev)
    if not taught:
        raise InputError("There is no document with text and a summary to train on.")
    lengths = (len(split_sentences(text)) for one in taught for text in one.references)
    background = dict(term_counts(example.input for example in taught))
    card = Card(sentences=settings.sentences or median_high(lengths) or 1, background=background)
    outcome, methods = Outcome(0, 0, "steps", None), list(dict.fromkeys(settings.methods))
    if DEFAULT_METHOD in methods:
        logs = sum(is_log(example.input) for example in taught)
        card = replace(card, knows_logs=logs >= _LEAST_LOGS * len(taught))
    if "supervised" in methods:
        until = time.monotonic() + 60 * job.minutes * _CLASSIFIER_SHARE
        card = replace(card, classifier=supervised.train(taught, until, notes))
    if "neural" in methods:
        own = replace(job, minutes=job.minutes * _NEURAL_SHARE)
        outcome = neural.train(taught, held, folder / NEURAL, settings, own, notes)
        card = replace(card, source_words=settings.source_words, own_terms=neural.own_terms(taught))
    if os.environ.get("RANK", "0") == "0":
        resources = Resources(card, folder, parser)
        scores = _compare(methods, dev, held, resources, deadline, notes)
        best = max(scores, key=scores.__getitem__)
        dev_scores = {str(name): score for name, score in scores.items() if held}
        folder.mkdir(parents=True, exist_ok=True)
        replace(card, method=best, dev_scores=dev_scores).save(folder)
        if parser and best == "predicates":
            include(parser, folder / PARSER)
        notes.insert(0, _verdict(best, dev_scores, len(held)))
    ended_by = "time" if time.monotonic() > deadline else outcome.ended_by
    seconds = time.monotonic() - started
    return replace(outcome, seconds=seconds, ended_by=ended_by, notes=tuple(notes))


def as_lines(summary: Summary) -> str:
    """A sentence a line, so that a scorer finds the same sentences."""
    return "\n".join(" ".join(sentence.text.split()) for sentence in summary.sentences)


def _sample(
    examples: Sequence[Example[Document]], most: int, seed: int, part: str, notes: list[str]
) -> list[Example[Document]]:
    usable = [one for one in examples if one.references and any(map(str.isalnum, one.input.text))]
    if len(usable) <= most:
        return usable
    notes.append(f"{most} of {len(usable)} {part} documents were used")
    return Random(seed).sample(usable, most)


def _read(examples: Iterable[Example[Document]]) -> list[Example[SentencePool]]:
    corpora = (
        Example(SentencePool.of([one.input]), one.references, one.example_id) for one in examples
    )
    return [example for example in corpora if example.input]


def _compare(
    methods: Sequence[MethodName],
    dev: Sequence[Example[Document]],
    held: Sequence[Example[SentencePool]],
    resources: Resources,
    deadline: float,
    notes: list[str],
) -> dict[MethodName, float]:
    """ROUGE-SU4 of each method that applies. With no dev, the first of them is all there is."""
    korean = any(is_korean(text) for example in dev for text in example.references)
    problem = Summarization(MetricSettings(tokenizer="morpheme" if korean else "13a"))
    metric, budget = problem.gate_metric, Budget(resources.card.sentences)
    judged = [Example(Document("", ""), example.references) for example in held]
    # The methods that need a model go first when time is short, or their training is wasted.
    order = sorted(methods, key=lambda name: name not in (methods[0], "supervised", "neural"))
    scores: dict[MethodName, float] = {}
    for name in order if held else methods:
        if scores and (not held or time.monotonic() > deadline):
            notes += [f"there was no time to compare {name}"] * bool(held)
            continue
        try:
            resources.check(name)
            found = [condense(one.input, Request(name, budget), resources) for one in held]
        except InputError as error:
            if name == order[-1] and not scores:
                raise
            notes.append(f"{name} was not compared ({str(error).partition('. ')[0]})")
            continue
        if extracted := sum(summary.method != name for summary in found):
            notes.append(f"{name} fell back on extraction for {extracted} of {len(found)}")
        counts = problem.count(judged, list(map(as_lines, found)))
        scores[name] = round(metric.formula(counts[metric.name].sum(axis=0)), 2)
    return {name: scores[name] for name in methods if name in scores}


def _verdict(best: str, scores: dict[str, float], documents: int) -> str:
    if not scores:
        return f"{best} serves, since there is no dev to compare methods on"
    ranked = sorted(scores, key=lambda name: -scores[name])
    table = ", ".join(f"{name} {scores[name]:.2f}" for name in ranked)
    return f"{best} serves; rouge-su4 on {documents} dev documents: {table}"
