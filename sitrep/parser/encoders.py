"""The paper's two encoders."""

import torch
from torch import Tensor, nn

from sitrep.parser.settings import Shape
from sitrep.parser.syllables import BORDER, GRAMS, LETTER_COUNT, LETTERS, SPACE
from sitrep.text.encoder import Encoder


class ZeroEmbedding(nn.Embedding):
    """Starts at zero, so that a rare row holds what it learned and no noise.

    Optimizers move a weight by a share of its size, so the rows are stored small and scaled up.
    """

    SCALE = 40.0

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) * self.SCALE


class SharedDropout(nn.Dropout):
    """One mask for all positions of a sentence, as suits an LSTM."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class LSTM(nn.LSTM):
    """Autocast runs cuDNN's LSTM in fp16 even when bf16 is asked for, and we scale no loss."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__(inputs, size, batch_first=True)

    def forward(self, input: Tensor) -> Tensor:  # type: ignore[override]
        if input.device.type == "cpu":
            return super().forward(input)[0]
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float())[0]


class BiLSTM(nn.Module):
    """Turns each sentence round within its own length, so that padding changes nothing.

    Packed sequences would do the same, but leave the CPU's fast kernels.
    """

    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [inputs] + [2 * size] * (layers - 1)
        self.onward = nn.ModuleList(LSTM(own, size) for own in sizes)
        self.backward = nn.ModuleList(LSTM(own, size) for own in sizes)
        self.dropout = SharedDropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        turned = (lengths[:, None] - 1 - torch.arange(states.size(1)).to(lengths)) % states.size(1)
        for onward, backward in zip(self.onward, self.backward, strict=True):
            back = pick(backward(pick(states, turned)), turned)
            states = self.dropout(torch.cat([onward(states), back], 2))
        return states


class SyllableEncoder(nn.Module):
    """Equations 1 and 3. This is what pretraining hands on."""

    def __init__(self, grams: int, shape: Shape, dropout: float, context: Encoder | None) -> None:
        super().__init__()
        size, self._rate = shape.embedding, dropout
        self.grams = ZeroEmbedding(grams + 1, size)
        self.letters = ZeroEmbedding(LETTER_COUNT, size)
        self.borders = ZeroEmbedding(SPACE + 1, size)
        self.context, self.subwords = context, context.subwords if context else None
        self.from_context = nn.Linear(context.width, 5 * size) if context else None
        self.dropout = SharedDropout(dropout)
        self.lstm = BiLSTM(5 * size, shape.syllable_lstm, 1, dropout)

    def forward(self, batch: dict[str, Tensor], extra: Tensor | None = None) -> Tensor:
        features = batch["features"]  # (sentences, syllables, 9)
        ids = features[..., GRAMS]
        if self.training:  # so that the unknown n-gram is learned too
            rates = self._rate * torch.tensor([0.3, 0.3, 0.3, 1.0, 1.5], device=ids.device)
            ids = ids * (torch.rand(ids.shape, device=ids.device) >= rates)
        before, own, after, bigram, trigram = self.grams(ids).unbind(2)
        own = own + self.letters(features[..., LETTERS]).sum(2)
        after = after + self.borders(features[..., BORDER])
        inputs = torch.cat([before, own, after, bigram, trigram], 2)
        if self.from_context:
            inputs = inputs + pick(self.from_context(batch["context"]), batch["piece_of"])
        return self.lstm(
            self.dropout(inputs if extra is None else inputs + extra), batch["lengths"]
        )


class SyntaxEncoder(nn.Module):
    """Equations 2 and 4. It gives a state for each unit: a run, or in the paper a syllable."""

    def __init__(self, grams: int, shape: Shape, dropout: float, context: Encoder | None) -> None:
        super().__init__()
        size = shape.syntax_lstm
        self.from_context = (
            nn.Linear(2 * context.width, size)
            if context and shape.syntax_reads_transformer
            else None
        )
        self.syllables = (
            ZeroEmbedding(grams + 1, shape.embedding) if shape.syntax_reads != "words" else None
        )
        self.inputs = nn.Linear(
            shape.embedding if self.syllables else 4 * shape.syllable_lstm, size
        )
        self.dropout = SharedDropout(dropout / 2)
        self.lstm = BiLSTM(size, size, shape.syntax_layers, dropout)

    def forward(self, batch: dict[str, Tensor], morphology: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and each syllable's unit."""
        if self.syllables:
            own = batch["features"][..., 1]
            units = torch.arange(own.size(1)).to(own).expand_as(own)
            return self.lstm(
                self.dropout(self.inputs(self.syllables(own))), batch["lengths"]
            ), units
        ends = torch.cat([pick(morphology, batch["starts"]), pick(morphology, batch["ends"])], 2)
        inputs = self.inputs(ends)
        if self.from_context:
            pieces = (batch["piece_of"].gather(1, batch[end]) for end in ("starts", "ends"))
            inputs = inputs + self.from_context(
                torch.cat([pick(batch["context"], own) for own in pieces], 2)
            )
        return self.lstm(self.dropout(inputs), batch["runs"]), batch["run_of"]


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """`states[sentence, positions[sentence]]`, in the form whose gradient is quickest."""
    first = torch.arange(len(states), device=states.device)[:, None] * states.size(1)
    picked = states.flatten(0, 1).index_select(0, (first + positions).flatten())
    return picked.view(*positions.shape, -1)
