"""The optimizers that a schedule can name."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from sitrep.training.settings import Schedule


def make_optimizers(
    model: nn.Module, schedule: Schedule, bf16: bool
) -> list[torch.optim.Optimizer]:
    """Each parameter group has a `peak` rate, which the loop scales."""
    rate = schedule.learning_rate
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    if schedule.optimizer == "adafactor":
        from transformers.optimization import Adafactor

        groups = [{"params": trained, "peak": rate}]
        return [Adafactor(groups, lr=rate, scale_parameter=False, relative_step=False)]
    if schedule.optimizer == "adamw":
        return [torch.optim.AdamW([{"params": trained, "peak": rate}], lr=rate, fused=True)]
    tables = {id(part.weight) for part in model.modules() if isinstance(part, nn.Embedding)}
    heads = {id(weight) for name, weight in model.named_parameters() if "head" in name}
    matrices = [w for w in trained if w.ndim == 2 and id(w) not in tables | heads]
    hidden = set(map(id, matrices))
    rest = [weight for weight in trained if id(weight) not in hidden]
    return [
        Muon(_relative(matrices, rate), torch.bfloat16 if bf16 else torch.float32),
        torch.optim.AdamW(_relative(rest, rate), betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def _relative(weights: Iterable[Tensor], rate: float) -> list[dict[str, Any]]:
    """T5's tensors differ a hundredfold in scale, so each moves by a share of its own."""
    return [
        {"params": [weight], "peak": rate * max(weight.square().mean().sqrt().item(), 0.02)}
        for weight in weights
    ]


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalized by Newton-Schulz steps (Jordan et al., 2024).

    Unlike torch's, it takes matrices of one shape together and does not insist on bf16, which
    most CPUs only emulate. Updates have a root mean square of about `lr`.
    """

    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype) -> None:
        super().__init__(groups, {"lr": 0.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        alike = defaultdict(list)
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    state = self.state[weight]
                    momentum = state.setdefault("momentum", torch.zeros_like(weight))
                    update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.1), 0.9)
                    alike[weight.shape].append((weight, update, group["lr"]))
        for shape, members in alike.items():
            updates = self._orthogonalize(torch.stack([update for _, update, _ in members]))
            for (weight, _, rate), update in zip(members, updates, strict=True):
                weight.add_(update, alpha=-rate * max(shape) ** 0.5)

    def _orthogonalize(self, x: Tensor) -> Tensor:
        tall = x.size(1) > x.size(2)
        x = x.mT if tall else x  # (matrices, short side, long side)
        x = (x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)).to(self._dtype).contiguous()
        for _ in range(5):
            gram = x @ x.mT
            x = torch.baddbmm(
                x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
            )
        return x.mT if tall else x
