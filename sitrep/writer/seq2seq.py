"""The paper's main rival: the structure-aware seq2seq of Liu et al. (2018).

It reads only the cells. Each piece of a cell comes with its field and its place in the cell.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sitrep.training.device import best_device
from sitrep.writer.card import Card
from sitrep.writer.linearize import Mark
from sitrep.writer.vocabulary import EOS, PAD, Vocabulary

_FILE = "seq2seq.safetensors"
_PLACES, _PLACE_SIZE, _FIELD_SIZE = 31, 5, 50  # as Liu et al. have them
_BATCH = 64

State = tuple[Tensor, Tensor]


class Memory(NamedTuple):
    states: Tensor  # (tables, length, width)
    word_keys: Tensor
    field_keys: Tensor
    mask: Tensor  # (tables, length)

    def select(self, tables: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, tables) for part in self))


class FieldGatingEncoder(nn.Module):
    """An LSTM whose cell also takes the field z: c = f·c + i·ĉ + l·ẑ."""

    def __init__(self, width: int, field_size: int) -> None:
        super().__init__()
        self.from_word = nn.Linear(width, 4 * width)
        self.from_state = nn.Linear(width, 4 * width, bias=False)
        self.from_field = nn.Linear(field_size, 2 * width)

    def forward(self, words: Tensor, fields: Tensor, mask: Tensor) -> tuple[Tensor, State]:
        field_gate, field_value = self.from_field(fields).chunk(2, -1)
        offered = field_gate.sigmoid() * field_value.tanh()
        hidden = cell = words.new_zeros(len(words), words.size(-1))
        steps = []
        for word, field in zip(self.from_word(words).unbind(1), offered.unbind(1), strict=True):
            take, forget, give, value = (word + self.from_state(hidden)).float().chunk(4, -1)
            cell = (forget + 1).sigmoid() * cell + take.sigmoid() * value.tanh() + field
            hidden = give.sigmoid() * cell.tanh()
            steps.append((hidden, cell))
        states, cells = (torch.stack(part, 1) for part in zip(*steps, strict=True))
        last = torch.arange(len(words)), mask.sum(1) - 1
        return states, (states[last][None], cells[last][None])


class StructureAwareSeq2Seq(nn.Module):
    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        size, field_size = len(vocabulary.tokens), _FIELD_SIZE + 2 * _PLACE_SIZE
        self._marks = {vocabulary.ids[mark]: mark for mark in Mark}
        self.words = nn.Embedding(size, width)
        self.field_names = nn.Embedding(size, _FIELD_SIZE, padding_idx=PAD)
        self.from_start, self.from_end = (nn.Embedding(_PLACES, _PLACE_SIZE) for _ in range(2))
        self.encoder = FieldGatingEncoder(width, field_size)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.word_key, self.word_query, self.field_query = (
            nn.Linear(width, width) for _ in range(3)
        )
        self.field_key = nn.Linear(field_size, width)
        self.combine = nn.Linear(2 * width, width)
        self.head = nn.Linear(width, size)

    def forward(self, source: Tensor, previous: Tensor, owner: Tensor) -> Tensor:
        memory, (hidden, cell) = self.encode(source.tolist())
        return self.decode(previous, memory.select(owner), (hidden[:, owner], cell[:, owner]))[0]

    def encode(self, sources: Sequence[list[int]]) -> tuple[Memory, State]:
        rows = [torch.tensor(self._cells(source)) for source in sources]
        cells = pad_sequence(rows, batch_first=True).to(self.head.weight.device)
        mask = cells[..., 0] != PAD  # cells: (tables, length, piece + 2 places + the field's name)
        places = self.from_start(cells[..., 1]), self.from_end(cells[..., 2])
        fields = torch.cat([self.field_names(cells[..., 3:]).sum(-2), *places], -1)
        states, last = self.encoder(self.words(cells[..., 0]), fields, mask)
        return Memory(
            states, self.word_key(states).tanh(), self.field_key(fields).tanh(), mask
        ), last

    def decode(self, previous: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        with torch.autocast(previous.device.type, enabled=False):
            hidden, state = self.decoder(self.words(previous), state)
        # Dual attention multiplies word and field weights and normalizes: a softmax of their sum.
        scores = self.word_query(hidden).tanh() @ memory.word_keys.mT
        scores = scores + self.field_query(hidden).tanh() @ memory.field_keys.mT
        weights = scores.masked_fill(~memory.mask[:, None], -torch.inf).softmax(-1)
        return self.head(
            self.combine(torch.cat([hidden, weights @ memory.states], -1)).tanh()
        ), state

    def _cells(self, source: list[int]) -> list[list[int]]:
        """For each piece of a value: itself, its place from both ends, and its field's name."""
        rows, name, run = [], [PAD] * 4, []
        for token in source:
            mark = self._marks.get(token)
            if mark in (None, Mark.NEXT_ROW):
                run.append(token)
                continue
            if mark is Mark.END_FIELD:
                name = (run + [PAD] * 4)[:4]
            elif mark is Mark.END_VALUE:
                for at, piece in enumerate(run):
                    rows.append(
                        [piece, min(at + 1, _PLACES - 1), min(len(run) - at, _PLACES - 1), *name]
                    )
            run = []
        return [*rows, [EOS, 0, 0, *[PAD] * 4]]

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        save_file({name: w.cpu().clone() for name, w in self.state_dict().items()}, folder / _FILE)


class Seq2SeqDecoder:
    """Beam search, with the interface of `Decoder`."""

    def __init__(self, folder: Path, card: Card) -> None:
        weights = load_file(folder / _FILE)
        self._card = card
        self._model = StructureAwareSeq2Seq(
            card.encoder.vocabulary, weights["words.weight"].size(1)
        )
        self._model.load_state_dict(weights)
        self._model.to(best_device())

    def __call__(
        self, sources: Sequence[list[int]], beam: int, banned: Sequence[int] = ()
    ) -> list[list[list[int]]]:
        batches = (sources[start : start + _BATCH] for start in range(0, len(sources), _BATCH))
        return [beams for batch in batches for beams in self._search(batch, beam, list(banned))]

    @torch.inference_mode()
    def _search(
        self, sources: Sequence[list[int]], beam: int, banned: list[int]
    ) -> list[list[list[int]]]:
        memory, state = self._model.encode(sources)
        tables, device = len(sources), memory.states.device
        numbers = torch.arange(tables, device=device)
        origin = numbers.repeat_interleave(beam)
        memory = memory.select(origin)
        tokens = torch.full((tables * beam, 1), PAD, device=device)
        scores = torch.tensor([0.0, *[-torch.inf] * (beam - 1)], device=device).repeat(tables)
        for _ in range(self._card.max_report_tokens):
            if (ended := (tokens == EOS).any(1)).all():
                break
            state = state[0][:, origin], state[1][:, origin]
            logits, state = self._model.decode(tokens[:, -1:], memory, state)
            steps = logits[:, 0].log_softmax(-1)
            steps[:, [PAD, *banned]] = steps[ended] = -torch.inf
            steps[ended, PAD] = 0  # a beam that has ended goes on at no cost
            best, choice = (scores[:, None] + steps).view(tables, -1).topk(beam)
            origin = (choice // steps.size(1) + beam * numbers[:, None]).flatten()
            tokens = torch.cat([tokens[origin], choice.view(-1, 1) % steps.size(1)], 1)
            scores = best.flatten()
        lengths = (tokens != PAD).sum(1)
        order = (
            (scores / lengths**self._card.length_penalty)
            .view(tables, beam)
            .argsort(descending=True)
        )
        beams, order = tokens.view(tables, beam, -1).cpu(), order.cpu()
        return [
            [ids[ids != PAD].tolist() for ids in own[ranks]]
            for own, ranks in zip(beams, order, strict=True)
        ]
