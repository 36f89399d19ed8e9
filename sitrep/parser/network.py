"""Scores the next action from a parser state (the paper's equations 5 to 10)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag, pad

from sitrep.parser.context import Readings
from sitrep.parser.encoders import (
    LSTM,
    SharedDropout,
    SyllableEncoder,
    SyntaxEncoder,
    ZeroEmbedding,
)
from sitrep.parser.heads import HeadScorer
from sitrep.parser.settings import ParserSettings
from sitrep.parser.states import LABELS, SITUATION, SYLLABLES, TAGS, WORDS
from sitrep.parser.transitions import Actions, Situation
from sitrep.text.encoder import Encoder

Task = Literal["joint", "morphology", "syntax"]

IGNORED = -100
_NEVER = -1e9
_SHARPNESS = 3  # lets the output layers learn faster than the rest at one learning rate
_SYLLABLE_SLOTS, _WORD_SLOTS, _TAG_SLOTS, _LABEL_SLOTS = 2, 5, 6, 12


@dataclass(frozen=True)
class Memory:
    """All that a batch's states can refer to, already multiplied by the first layer.

    A state's vector is a concatenation, so that layer's output is a sum of rows of `table`.
    `syllable_rows` and `word_rows`, like `unit_of`, are (sentences, syllables).
    """

    table: Tensor
    syllable_rows: Tensor
    word_rows: Tensor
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
        self.read_context = Readings(context) if context else None
        self.from_syllables = nn.Linear(2 * shape.syllable_lstm, _SYLLABLE_SLOTS * shape.state)
        self.situations = ZeroEmbedding(len(Situation), shape.state)
        self.tags = ZeroEmbedding(len(actions.tags) * _TAG_SLOTS, shape.state)
        self.history = LSTM(shape.state, shape.state_lstm)
        self.dropout = SharedDropout(dropout)
        outputs = shape.state + shape.state_lstm
        self.morphology_head = (
            nn.Linear(outputs, len(actions.morphology)) if self.tags_words else None
        )
        self.given = (
            None if self.tags_words else ZeroEmbedding(len(actions.all), 5 * shape.embedding)
        )
        self.syntax_head, self.governors = None, None
        if self.parses:
            self.syntax = SyntaxEncoder(grams, shape, dropout, context)
            self.from_words = nn.Linear(2 * shape.syntax_lstm, _WORD_SLOTS * shape.state)
            self.labels = ZeroEmbedding(len(actions.labels) * _LABEL_SLOTS, shape.state)
            self.syntax_head = nn.Linear(outputs, len(actions.syntax))
            if settings.head_weight and shape.syntax_reads == "words":
                self.governors = HeadScorer(2 * shape.syntax_lstm)
        penalty = torch.zeros(actions.legal.shape).masked_fill(
            ~torch.from_numpy(actions.legal), -torch.inf
        )
        self._morphology_penalty = nn.Buffer(penalty[:, actions.morphology], persistent=False)
        self._syntax_penalty = nn.Buffer(penalty[:, actions.syntax], persistent=False)

    @property
    def device(self) -> torch.device:
        return self.situations.weight.device

    def read(self, *batches: dict[str, Tensor]) -> Memory:
        """Small batches pad little. Their sentences are numbered on, as if they were one."""
        fixed = [self.situations, self.tags, *([self.labels] if self.parses else [])]
        tables = [table.weight * ZeroEmbedding.SCALE for table in fixed]
        syllable_rows, word_rows, units_of, scores = [], [], [], []
        for batch in batches:
            if self.read_context:
                states = self.read_context(batch["pieces"], keep=self.training)
                batch = batch | {"context": self.dropout(states)}
            given = self.given(self._thinned(batch["given"])) if self.given else None
            syllables = self.encoder(batch, given)
            syllable_rows.append(self._append(tables, self.from_syllables(syllables)))
            if self.parses:
                units, unit_of = self.syntax(batch, syllables)
                word_rows.append(self._append(tables, self.from_words(units)).gather(1, unit_of))
                units_of.append(unit_of)
                scores += [self.governors(units, batch["runs"])] if self.governors else []
        return Memory(
            torch.cat(tables),
            _stacked(syllable_rows, 0),
            _stacked(word_rows or syllable_rows, 0),
            _stacked(units_of or syllable_rows, 0),
            _stacked(scores, _NEVER) if scores else None,
        )

    def represent(self, memory: Memory, sentences: Tensor, features: Tensor) -> Tensor:
        """Equation 9 and a hidden layer. `features` is (states, COLUMNS)."""
        sentences, tags_at = sentences[:, None], self.situations.num_embeddings
        tags = self._thinned(features[:, TAGS][:, : _TAG_SLOTS if self.parses else 2])
        rows = [
            features[:, SITUATION, None],
            _in_slots(memory.syllable_rows[sentences, features[:, SYLLABLES]]),
            _in_slots(tags_at + tags * _TAG_SLOTS).masked_fill(tags == 0, -1),
        ]
        if self.parses:
            labels, labels_at = self._thinned(features[:, LABELS]), tags_at + len(self.tags.weight)
            rows.append(_in_slots(memory.word_rows[sentences, features[:, WORDS]]))
            rows.append(_in_slots(labels_at + labels * _LABEL_SLOTS).masked_fill(labels == 0, -1))
        wanted = torch.cat(rows, 1)
        counts = (wanted >= 0).sum(1)
        starts = counts.cumsum(0) - counts
        return embedding_bag(wanted[wanted >= 0], memory.table, starts, mode="sum").relu()

    def score(self, hidden: Tensor, situations: Tensor, syntax: bool) -> Tensor:
        """Scores of the parsing or the morphology actions; minus infinity for an illegal one."""
        layer = self.syntax_head if syntax else self.morphology_head
        assert layer is not None
        penalties = self._syntax_penalty if syntax else self._morphology_penalty
        return layer(hidden).float() * _SHARPNESS + penalties[situations]

    def forward(self, states: Tensor, targets: Tensor, heads: Tensor, **batch: Tensor) -> Tensor:
        """The summed loss of the oracle's actions. On dev it is the number of wrong ones.

        The loss on dev rises with confidence while accuracy is still gaining.
        """
        memory = self.read(batch)
        count, steps = targets.shape
        sentences = torch.arange(count, device=states.device).repeat_interleave(steps)
        hidden = self.represent(memory, sentences, states.flatten(0, 1)).view(count, steps, -1)
        hidden = self.dropout(hidden.to(_computing_type(hidden)))
        hidden = torch.cat([hidden, self.dropout(self.history(hidden))], 2).flatten(0, 1)
        situations, targets = states[..., SITUATION].flatten(), targets.flatten()
        total = hidden.new_zeros((), dtype=torch.float32)
        for syntax in [False] * self.tags_words + [True] * self.parses:
            own = (targets != IGNORED) & ((situations > Situation.AT_SPACE) == syntax)
            at = own.nonzero()[:, 0]
            scores = self.score(hidden.index_select(0, at), situations[at], syntax)
            if self.training:
                total = total + cross_entropy(scores, targets[at], reduction="sum")
            else:
                total = total + (scores.argmax(1) != targets[at]).sum()
        if self.training and memory.head_scores is not None:
            total = total + cross_entropy(
                memory.head_scores.flatten(0, 1), heads.flatten(), reduction="sum"
            )
        return total

    def _append(self, tables: list[Tensor], states: Tensor) -> Tensor:
        """Add (sentences, positions, slots x size) as rows, and give each position's first."""
        size, first = self.history.input_size, sum(map(len, tables))
        tables.append(states.reshape(-1, size).float())
        rows = first + torch.arange(
            0, len(tables[-1]), states.size(2) // size, device=states.device
        )
        return rows.view(states.shape[:2])

    def _thinned(self, ids: Tensor) -> Tensor:
        """Training sees true tags and labels, and decoding its own, so it must not lean on them."""
        if not self.training:
            return ids
        return ids * (torch.rand(ids.shape, device=ids.device) >= self._rate)


def _in_slots(first_rows: Tensor) -> Tensor:
    """A syllable, word, tag or label has a row for each slot that it can fill."""
    return first_rows + torch.arange(first_rows.size(1), device=first_rows.device)


def _stacked(parts: Sequence[Tensor], fill: float) -> Tensor:
    if len(parts) == 1:
        return parts[0]
    size = max(part.size(1) for part in parts)
    grown = (pad(part, (0, size - part.size(1)) * (part.ndim - 1), value=fill) for part in parts)
    return torch.cat(list(grown))


def _computing_type(like: Tensor) -> torch.dtype:
    device = like.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else like.dtype
