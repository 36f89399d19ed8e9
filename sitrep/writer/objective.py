"""What training minimizes: the negative log-likelihood of the reports (the paper's equation 1)."""

from torch import Tensor, nn

from sitrep.writer.items import IGNORED
from sitrep.writer.vocabulary import PAD


class Objective(nn.Module):
    """`network(source, previous, owner)` gives logits of shape (reports, length, vocabulary)."""

    def __init__(self, network: nn.Module, label_smoothing: float = 0.0) -> None:
        super().__init__()
        self.network = network
        self._label_smoothing = label_smoothing

    def forward(self, source: Tensor, target: Tensor, owner: Tensor) -> Tensor:
        # source: (tables, length); target: (reports, length); owner: each report's table
        previous = nn.functional.pad(target[:, :-1].clamp(min=PAD), (1, 0), value=PAD)
        return nn.functional.cross_entropy(
            self.network(source, previous, owner).flatten(0, 1).float(),
            target.flatten(),
            ignore_index=IGNORED,
            reduction="sum",
            label_smoothing=self._label_smoothing if self.training else 0.0,
        )
