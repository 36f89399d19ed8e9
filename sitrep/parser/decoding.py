"""Greedy decoding of a batch of sentences, a step at a time for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sitrep.parser.batches import make_batch
from sitrep.parser.heads import Opinion
from sitrep.parser.network import Memory, Network
from sitrep.parser.states import SECOND, SITUATION, TOP, TOP_EDGE, States
from sitrep.parser.syllables import Ints, Syllables
from sitrep.parser.transitions import LEFT, MERGE, RIGHT, SHIFT, WORD, Situation

FREE, STARTS_MORPHEME = -1, -2
_READ_TOGETHER = 96  # sentences
_FORBIDDEN = np.float32(1e4)


@dataclass(frozen=True)
class Choices:
    """What was or must be done, as (sentences, syllables).

    `actions` holds each syllable's Split or Merge, or else FREE or STARTS_MORPHEME.
    `word_ends` is 1 where a word ends after the syllable, 0 where none does, or else FREE.
    """

    actions: Ints
    word_ends: Ints

    @classmethod
    def free(cls, sentences: Sequence[Syllables]) -> "Choices":
        size = len(sentences), max(len(sentence.features) for sentence in sentences)
        return cls(np.full(size, FREE), np.full(size, FREE))


@torch.inference_mode()
def decode(
    network: Network,
    sentences: Sequence[Syllables],
    forced: Choices,
    head_weight: float,
    bf16: bool = False,
) -> tuple[Choices, States]:
    """A network for syntax alone needs every choice forced; one for morphology builds a chain."""
    actions, batches = network.actions, []
    for start in range(0, len(sentences), _READ_TOGETHER):
        part = slice(start, start + _READ_TOGETHER)
        batch = make_batch(sentences[part], network.encoder.subwords)
        given = forced.actions[part, : batch["features"].size(1)].clip(min=0)
        batch["given"] = torch.from_numpy(given)
        batches.append({name: one.to(network.device) for name, one in batch.items()})
    runs = torch.cat([batch["runs"] for batch in batches]).cpu()
    with torch.autocast(network.device.type, torch.bfloat16, enabled=bf16):
        memory = network.read(*batches)
    search = _Search(network, memory, runs, forced, head_weight)
    states = States([sentence.borders for sentence in sentences], actions)
    made = Choices(np.zeros_like(forced.actions), np.zeros_like(forced.word_ends))
    while len(rows := states.unfinished()):
        chosen = search.choose(states, rows)
        kinds, at = actions.kind[chosen], states.cursor[rows]
        reads = (kinds > WORD) & (kinds < SHIFT)
        made.actions[rows[reads], at[reads]] = chosen[reads]
        made.word_ends[rows[kinds == WORD], at[kinds == WORD] - 1] = 1
        states.apply(rows, chosen)
    return made, states


class _Search:
    def __init__(
        self, network: Network, memory: Memory, runs: Tensor, forced: Choices, head_weight: float
    ) -> None:
        self._network, self._memory, self._forced = network, memory, forced
        self._actions, self._head_weight = network.actions, head_weight
        scores = memory.head_scores
        self._opinion = Opinion(scores.cpu(), runs) if scores is not None else None
        self._unit_of, self._device = memory.unit_of.cpu().numpy(), network.device
        self._history = torch.zeros(2, len(runs), network.history.hidden_size, device=self._device)
        self._is_free = (forced.actions == FREE).all() and (forced.word_ends == FREE).all()
        self._default = self._actions.legal.argmax(1)
        self._kinds = self._actions.kind[self._actions.syntax]
        self._of_kind = torch.from_numpy(self._kinds[:, None] == [SHIFT, LEFT, RIGHT]).float()

    def choose(self, states: States, rows: Ints) -> Ints:
        network, features = self._network, states.features(rows)
        situations = features[:, SITUATION]
        chosen, parsing = self._default[situations], situations > Situation.AT_SPACE
        if not network.tags_words:
            at = states.cursor[rows]
            ends = (self._forced.word_ends[rows, at - 1] == 1) & (
                situations != Situation.WORD_START
            )
            given = np.where(ends, WORD, self._forced.actions[rows, at])
            chosen = np.where(parsing, chosen, given)
        seen = np.flatnonzero(np.where(parsing, network.parses, network.tags_words))
        if not len(seen):
            return chosen
        rows, features, situations = rows[seen], features[seen], situations[seen]
        hidden = self._advance(self._sent(rows), self._sent(features))
        if len(own := np.flatnonzero(situations < Situation.AT_SPACE)):
            scores = self._scores(hidden, own, situations, False).numpy()
            if not self._is_free:
                self._obey(scores, rows[own], states.cursor[rows[own]], situations[own])
            chosen[seen[own]] = self._actions.morphology[scores.argmax(1)]
        if len(own := np.flatnonzero(situations > Situation.MUST_SHIFT)):
            arcs = self._scores(hidden, own, situations, True)
            places = self._best_arcs(arcs, states, rows[own], features[own])
            chosen[seen[own]] = self._actions.syntax[places]
        return chosen

    def _sent(self, numbers: Ints) -> Tensor:
        return torch.from_numpy(numbers).to(self._device)

    def _scores(self, hidden: Tensor, own: Ints, situations: Ints, syntax: bool) -> Tensor:
        own_hidden = hidden.index_select(0, self._sent(own))
        return self._network.score(own_hidden, self._sent(situations[own]), syntax).cpu()

    def _advance(self, rows: Tensor, features: Tensor) -> Tensor:
        lstm, hidden = self._network.history, self._network.represent(self._memory, rows, features)
        state = torch.lstm_cell(hidden, self._history[:, rows].unbind(), *lstm.all_weights[0])
        self._history[:, rows] = torch.stack(state)
        return torch.cat([hidden, state[0]], 1)

    def _obey(self, scores: np.ndarray, rows: Ints, at: Ints, situations: Ints) -> None:
        """What is forced lowers all else, and so never makes an illegal action legal."""
        ids, wanted = self._actions.morphology, self._forced.actions[rows, at, None]
        kinds = self._actions.kind[ids]
        ends = np.where(situations == Situation.AT_MARK, self._forced.word_ends[rows, at - 1], 0)
        wrong = np.where(wanted >= 0, ids != wanted, (wanted == STARTS_MORPHEME) & (kinds == MERGE))
        wrong = np.where(kinds == WORD, ends[:, None] == 0, wrong | (ends[:, None] == 1))
        scores -= _FORBIDDEN * wrong

    def _best_arcs(self, scores: Tensor, states: States, rows: Ints, features: Ints) -> Ints:
        """The kind of action is chosen first, so that doubt about its label does not count."""
        merit = (scores.softmax(1) @ self._of_kind).log().numpy()  # (rows, 3)
        paired = np.flatnonzero(features[:, SITUATION] != Situation.AT_ROOT)
        if self._opinion:
            own, nodes = rows[paired], features[paired]
            positions = [nodes[:, TOP], nodes[:, SECOND], states.third(own), nodes[:, TOP_EDGE]]
            units = self._unit_of[own, positions]
            merit[paired] += self._head_weight * self._opinion(own, *units)
        kind = SHIFT + merit.argmax(1)
        return (scores.numpy() - _FORBIDDEN * (self._kinds != kind[:, None])).argmax(1)
