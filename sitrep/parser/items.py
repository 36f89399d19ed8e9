"""Training items: each sentence's oracle states, worked out once and kept as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from torch import Tensor

from sitrep.parser.batches import make_batch
from sitrep.parser.derivations import Derivation
from sitrep.parser.network import IGNORED, Task
from sitrep.parser.states import COLUMNS, SITUATION, States, padded
from sitrep.parser.syllables import BORDER, SPACE, Grams, Syllables
from sitrep.parser.transitions import MERGE, SPLIT, WORD, Actions, Situation
from sitrep.text.subwords import Subwords

_REPLAYED_TOGETHER = 1024


@dataclass(frozen=True)
class DerivationItem:
    """`targets` gives each state's action as a row of its output layer.

    `given` is each syllable's action, `word_ends` each word's last syllable, and `heads` each
    run's head.
    """

    syllables: Syllables
    states: np.ndarray
    targets: np.ndarray
    given: np.ndarray
    word_ends: np.ndarray
    heads: np.ndarray
    has_tree: bool

    count = 1
    slice = ""

    @property
    def length(self) -> int:
        # Batching blurs lengths by 15%. The cube takes most of that back, and with it the padding.
        return len(self.states) ** 3

    @property
    def weight(self) -> int:
        return len(self.states)


def make_items(
    derivations: Sequence[Derivation], grams: Grams, actions: Actions
) -> list[DerivationItem]:
    items = []
    ordered = sorted(derivations, key=lambda derivation: len(derivation.actions))
    for start in range(0, len(ordered), _REPLAYED_TOGETHER):
        items += _replayed(ordered[start : start + _REPLAYED_TOGETHER], grams, actions)
    return items


def for_task(items: Sequence[DerivationItem], task: Task) -> list[DerivationItem]:
    """A sentence with no tree teaches morphology alone."""
    usable = [item for item in items if item.has_tree or task == "morphology"]
    if task == "joint":
        return usable
    kept = (
        (item.states[:, SITUATION] > Situation.AT_SPACE) == (task == "syntax") for item in usable
    )
    return [
        replace(item, states=item.states[own], targets=item.targets[own])
        for item, own in zip(usable, kept, strict=True)
    ]


@dataclass(frozen=True)
class Collator:
    """Half of the sentences are shown with a space after every word, as pretokenized text has."""

    subwords: Subwords | None

    def __call__(self, items: Sequence[DerivationItem], random: Random | None) -> dict[str, Tensor]:
        batch = make_batch([item.syllables for item in items], self.subwords)
        features = batch["features"].numpy()
        for row, item in enumerate(items):
            if random and random.random() < 0.5:
                features[row, item.word_ends, BORDER] = SPACE
        states = padded([item.states for item in items])
        situations, last_read = states[..., SITUATION], states[..., 1] - 1
        spaced = np.take_along_axis(features[..., BORDER], last_read, 1) == SPACE
        situations[(situations == Situation.AT_MARK) & spaced] = Situation.AT_SPACE
        targets = padded([item.targets for item in items], IGNORED)
        targets[np.isin(situations, (Situation.AT_SPACE, Situation.MUST_SHIFT))] = IGNORED
        arrays = {
            "states": states,
            "targets": targets,
            "given": padded([item.given for item in items]),
            "heads": padded([item.heads for item in items], IGNORED),
        }
        return batch | {name: torch.from_numpy(array) for name, array in arrays.items()}


def _replayed(
    derivations: Sequence[Derivation], grams: Grams, actions: Actions
) -> list[DerivationItem]:
    sentences = grams.read([derivation.text for derivation in derivations])
    # Dev may hold a tag or label that train lacks. Another of its kind stands in, unscored.
    stand_ins = {action.kind: number for action, number in actions.ids.items()}
    known = padded([np.array([actions.ids.get(a, -1) for a in d.actions]) for d in derivations])
    taken = known.copy()
    for row, step in zip(*(known < 0).nonzero(), strict=True):
        taken[row, step] = stand_ins.get(derivations[row].actions[step].kind, stand_ins["LeftArc"])
    machine = States([sentence.borders for sentence in sentences], actions)
    states = np.zeros((*taken.shape, COLUMNS), np.int16)
    for step in range(taken.shape[1]):
        rows = machine.unfinished()
        states[rows, step] = machine.features(rows)
        machine.apply(rows, taken[rows, step])
    targets = np.where(known < 0, IGNORED, actions.place[taken])
    items = []
    for row, (derivation, sentence) in enumerate(zip(derivations, sentences, strict=True)):
        steps = len(derivation.actions)
        own, kinds = taken[row, :steps], actions.kind[taken[row, :steps]]
        ends = states[row, :steps, 1][kinds == WORD] - 1
        given = np.append(own[(kinds == SPLIT) | (kinds == MERGE)], 0)
        heads = _run_heads(sentence, ends, derivation.tree.heads)
        parts = states[row, :steps].copy(), targets[row, :steps].copy(), given, ends, heads
        items.append(DerivationItem(sentence, *parts, derivation.has_tree))
    return items


def _run_heads(sentence: Syllables, word_ends: np.ndarray, heads: Sequence[int]) -> np.ndarray:
    """A word's last run stands for it, and the run after all words for the root."""
    run_ends = np.flatnonzero(sentence.borders)
    runs = np.append(np.searchsorted(run_ends, word_ends), len(run_ends) - 1)
    chosen = np.arange(len(run_ends))
    chosen[runs] = np.append(runs[list(heads)], IGNORED)
    return chosen
