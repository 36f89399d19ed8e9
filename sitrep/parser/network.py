"""Scores the next action from a parser state (the paper's equations 5 to 10)."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from sitrep.parser.encoders import SharedDropout, SyllableEncoder, SyntaxEncoder, Table
from sitrep.parser.heads import HeadScorer
from sitrep.parser.settings import ParserSettings
from sitrep.parser.states import LABELS, SITUATION, SYLLABLES, TAGS, WORDS
from sitrep.parser.transitions import Actions, Situation
from sitrep.text.encoder import Encoder

Task = Literal["joint", "morphology", "syntax"]

IGNORED = -100
_SHARPNESS = 3  # lets the output layers learn faster than the rest at one learning rate
_SYLLABLE_SLOTS, _WORD_SLOTS, _TAG_SLOTS, _LABEL_SLOTS = 2, 5, 6, 12


@dataclass(frozen=True)
class Memory:
    """All that a batch's states can refer to, already multiplied by the first layer.

    A state's vector is a concatenation, so that layer's output is a sum of rows of `table`.
    `offsets` says where the rows of each kind begin.
    """

    table: Tensor
    offsets: list[int]
    syllables: int
    units: int
    unit_of: Tensor
    head_scores: Tensor | None


class Network(nn.Module):
    """A `syntax` network is a pipeline's second half: it is given every syllable's tag."""

    def __init__(
        self,
        task: Task,
        grams: int,
        actions: Actions,
        settings: ParserSettings,
        context: Encoder | None = None,
    ) -> None:
        super().__init__()
        shape, dropout = settings.shape, settings.dropout
        self.task, self.actions, self._rate = task, actions, dropout
        self.tags_words, self.parses = task != "syntax", task != "morphology"
        self.encoder = SyllableEncoder(grams, shape, dropout, context)
        self.from_syllables = nn.Linear(2 * shape.syllable_lstm, _SYLLABLE_SLOTS * shape.state)
        self.situations = Table(len(Situation), shape.state)
        self.tags = Table(len(actions.tags) * _TAG_SLOTS, shape.state)
        self.history = nn.LSTM(shape.state, shape.state_lstm, batch_first=True)
        self.dropout = SharedDropout(dropout)
        outputs = shape.state + shape.state_lstm
        self.morphology_head = (
            nn.Linear(outputs, len(actions.morphology)) if self.tags_words else None
        )
        self.given = None if self.tags_words else Table(len(actions.all), 5 * shape.embedding)
        self.syntax_head, self.governors = None, None
        if self.parses:
            self.syntax = SyntaxEncoder(grams, shape, dropout)
            self.from_words = nn.Linear(2 * shape.syntax_lstm, _WORD_SLOTS * shape.state)
            self.labels = Table(len(actions.labels) * _LABEL_SLOTS, shape.state)
            self.syntax_head = nn.Linear(outputs, len(actions.syntax))
            if settings.head_weight and shape.syntax_reads == "words":
                self.governors = HeadScorer(2 * shape.syntax_lstm)
        penalty = torch.zeros(actions.legal.shape).masked_fill(
            ~torch.from_numpy(actions.legal), -torch.inf
        )
        self._penalties = penalty[:, actions.morphology], penalty[:, actions.syntax]

    def read(self, batch: dict[str, Tensor]) -> Memory:
        given = self.given(self._thinned(batch["given"])) if self.given else None
        syllables = self.encoder(batch, given)
        parts = [self.situations.weight * Table.SCALE, self.tags.weight * Table.SCALE]
        parts.append(self.from_syllables(syllables))
        units, unit_of, scores = syllables, batch["run_of"], None
        if self.parses:
            units, unit_of = self.syntax(batch, syllables)
            parts += [self.from_words(units), self.labels.weight * Table.SCALE]
            scores = self.governors(units, batch["runs"]) if self.governors else None
        parts = [part.reshape(-1, self.history.input_size).float() for part in parts]
        offsets = torch.tensor([0, *map(len, parts)]).cumsum(0).tolist()
        return Memory(torch.cat(parts), offsets, syllables.size(1), units.size(1), unit_of, scores)

    def represent(self, memory: Memory, sentences: Tensor, features: Tensor) -> Tensor:
        """Equation 9 and a hidden layer. `features` is (states, COLUMNS)."""
        sentences, (_, tags_at, syllables_at, words_at, *labels_at) = (
            sentences[:, None],
            memory.offsets,
        )
        tags = self._thinned(
            features[:, TAGS if self.parses else slice(TAGS.start, TAGS.start + 2)]
        )
        positions = sentences * memory.syllables + features[:, SYLLABLES]
        rows = [features[:, SITUATION, None], _rows(positions, syllables_at, _SYLLABLE_SLOTS)]
        rows.append(_rows(tags, tags_at, _TAG_SLOTS).masked_fill(tags == 0, -1))
        if self.parses:
            units = sentences * memory.units + memory.unit_of[sentences, features[:, WORDS]]
            labels = self._thinned(features[:, LABELS])
            rows.append(_rows(units, words_at, _WORD_SLOTS))
            rows.append(_rows(labels, labels_at[0], _LABEL_SLOTS).masked_fill(labels == 0, -1))
        wanted = torch.cat(rows, 1)
        counts = (wanted >= 0).sum(1)
        starts = counts.cumsum(0) - counts
        return nn.functional.embedding_bag(
            wanted[wanted >= 0], memory.table, starts, mode="sum"
        ).relu()

    def score(self, hidden: Tensor, situations: Tensor, syntax: bool) -> Tensor:
        """Scores of the parsing or the morphology actions; minus infinity for an illegal one."""
        layer = self.syntax_head if syntax else self.morphology_head
        assert layer is not None
        penalties = self._penalties[syntax].to(hidden.device)[situations]
        return layer(hidden).float() * _SHARPNESS + penalties

    def forward(self, states: Tensor, targets: Tensor, heads: Tensor, **batch: Tensor) -> Tensor:
        """The summed loss of the oracle's actions. On dev it is the number of wrong ones.

        The loss on dev rises with confidence while accuracy is still gaining.
        """
        memory = self.read(batch)
        count, steps = targets.shape
        sentences = torch.arange(count, device=states.device).repeat_interleave(steps)
        hidden = self.represent(memory, sentences, states.flatten(0, 1)).view(count, steps, -1)
        hidden = self.dropout(hidden.to(_computing_type(hidden)))
        hidden = torch.cat([hidden, self.dropout(self.history(hidden)[0])], 2).flatten(0, 1)
        situations, targets = states[..., SITUATION].flatten(), targets.flatten()
        total = hidden.new_zeros((), dtype=torch.float32)
        for syntax in [False] * self.tags_words + [True] * self.parses:
            own = (targets != IGNORED) & ((situations > Situation.AT_SPACE) == syntax)
            at = own.nonzero()[:, 0]
            scores = self.score(hidden.index_select(0, at), situations[at], syntax)
            if self.training:
                total = total + nn.functional.cross_entropy(scores, targets[at], reduction="sum")
            else:
                total = total + (scores.argmax(1) != targets[at]).sum()
        if self.training and memory.head_scores is not None:
            total = total + nn.functional.cross_entropy(
                memory.head_scores.flatten(0, 1), heads.flatten(), reduction="sum"
            )
        return total

    def _thinned(self, ids: Tensor) -> Tensor:
        """Training sees true tags and labels, and decoding its own, so it must not lean on them."""
        if not self.training:
            return ids
        return ids * (torch.rand(ids.shape, device=ids.device) >= self._rate)


def _rows(ids: Tensor, first: int, slots: int) -> Tensor:
    """An id has a row for each slot that it can fill."""
    return first + ids * slots + torch.arange(ids.size(1), device=ids.device)


def _computing_type(like: Tensor) -> torch.dtype:
    device = like.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else like.dtype
