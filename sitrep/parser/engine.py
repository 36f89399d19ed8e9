"""Runs a trained parser's networks over sentences of any length."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from sitrep.artifacts.downloads import ENTAILMENT
from sitrep.parser.card import Card
from sitrep.parser.decoding import STARTS_MORPHEME, Choices, decode
from sitrep.parser.names import Names
from sitrep.parser.readings import Reading, Readings
from sitrep.parser.states import padded
from sitrep.parser.syllables import LONGEST, SPACE, Grams, Syllables
from sitrep.parser.transitions import MERGE, Actions
from sitrep.parser.trees import ROOT, Tree, restored
from sitrep.parser.weights import load_network, served_tasks
from sitrep.text.int8 import to_int8
from sitrep.training.device import best_device, has_fast_bf16, uses_int8

T = TypeVar("T")

_BATCH_SYLLABLES = 32_000


class Parse(NamedTuple):
    words: list[Reading]
    tree: Tree


class Engine:
    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.card = card = Card.load(folder)
        self.grams, self._actions = Grams(card.grams), Actions(card.actions)
        self._names = Names([*card.settings.names, *names], card.lexicon, self._actions)
        self._networks = [
            load_network(task, card, folder).to(best_device())
            for task in served_tasks(card.settings)
        ]
        self._bf16 = card.settings.schedule.precision != "fp32" and has_fast_bf16(best_device())
        is_measured = card.settings.encoder.pretrained == ENTAILMENT
        if is_measured and uses_int8(card.settings.schedule.precision, best_device()):
            for context in filter(None, (one.encoder.context for one in self._networks)):
                to_int8(context)
        self._reading = Readings(card.lexicon, self._actions, self._names).read

    def __call__(self, sentences: Sequence[str], pretokenized: bool) -> list[Parse]:
        parts = [list(_parts(sentence)) for sentence in sentences]
        read = self.grams.read([part for own in parts for part in own])

        def parse(batch: list[int]) -> list[tuple[int, Parse]]:
            found = self._parse([read[number] for number in batch], pretokenized)
            return list(zip(batch, found, strict=True))

        batches = list(_batches([len(one.features) for one in read]))
        parses = dict(chain.from_iterable(_two_at_once(parse, batches)))
        cuts = pairwise(np.cumsum([0, *map(len, parts)]).tolist())
        return [_joined([parses[number] for number in range(*own)]) for own in cuts]

    def _parse(self, sentences: Sequence[Syllables], pretokenized: bool) -> Iterator[Parse]:
        choices, settings = self._constraints(sentences, pretokenized), self.card.settings
        for network in self._networks:
            choices, states = decode(network, sentences, choices, settings.head_weight, self._bf16)
        labels = [action.name for action in self._actions.all]
        arrays = choices.actions, choices.word_ends, states.heads, states.arcs
        for sentence, actions, ends, heads, arcs in zip(sentences, *arrays, strict=True):
            own, cuts = tuple(actions.tolist()), [0, *(ends.nonzero()[0] + 1).tolist()]
            words = [self._reading(sentence.text[a:b], own[a:b]) for a, b in pairwise(cuts)]
            names = [labels[action] for action in arcs[: len(words)].tolist()]
            yield Parse(words, restored(Tree(heads[: len(words)].tolist(), names)))

    def _constraints(self, sentences: Sequence[Syllables], pretokenized: bool) -> Choices:
        forced = Choices.free(sentences)
        for row, sentence in enumerate(sentences):
            for start, end, split in self._names.find(sentence):
                spaced = sentence.borders[start : end - 1] == SPACE
                forced.actions[row, start] = split
                forced.actions[row, start + 1 : end] = np.where(spaced, split, MERGE)
                forced.actions[row, end] = STARTS_MORPHEME
                forced.word_ends[row, start : end - 1] = spaced
        if pretokenized:
            forced.word_ends[:] = padded([one.borders for one in sentences]) == SPACE
        return forced


def _parts(sentence: str) -> Iterator[str]:
    """At most LONGEST syllables each, cut at a space where there is one."""
    if len(sentence) <= LONGEST:
        yield from [sentence] if sentence.strip() else []
        return
    words: list[str] = []
    held = 0
    for word in re.findall(rf"\S{{1,{LONGEST}}}", sentence):
        if held + len(word) > LONGEST:
            yield " ".join(words)
            words, held = [], 0
        words.append(word)
        held += len(word)
    yield from [" ".join(words)] if words else []


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[number] > _BATCH_SYLLABLES:
            yield batch
            batch = []
        batch.append(number)
    yield from [batch] if batch else []


def _two_at_once(work: Callable[[list[int]], T], batches: Sequence[list[int]]) -> list[T]:
    """Half of a batch's time is Python's, in which another batch can multiply its matrices."""
    threads = torch.get_num_threads()
    if threads < 2 or len(batches) < 2:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(threads // 2,))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _joined(parts: Sequence[Parse]) -> Parse:
    """The first part's root heads the roots of the others."""
    if len(parts) == 1:
        return parts[0]
    whole = Parse([], Tree([], []))
    for words, tree in parts:
        offset = len(whole.words)
        for head, label in zip(*tree, strict=True):
            is_later_root = head == ROOT and offset > 0
            whole.tree.heads.append(
                parts[0].tree.heads.index(ROOT) if is_later_root else head + offset
            )
            whole.tree.labels.append("dep" if is_later_root else label)
        whole.words.extend(words)
    return whole
