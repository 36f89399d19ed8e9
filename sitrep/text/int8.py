"""Runs a published encoder's linear layers in int8, on a CPU."""

import warnings

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so a text's result does not depend on its batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        scales = weight.abs().amax(1).clamp(min=1e-8).double() / 127
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # its successor is slow without VNNI
            rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp(min=1e-8)
        scaled = rows.new_empty(len(rows) + 2, rows.size(1))
        torch.div(rows, scales, out=scaled[2:])
        scaled[0], scaled[1] = -1, 1  # the kernel takes its range from all rows
        product = torch.ops.quantized.linear_dynamic(scaled, self._packed, True)[2:]
        return torch.addcmul(self._bias, product, scales).view(*states.shape[:-1], -1)


def suits_int8(device: torch.device | str) -> bool:
    return str(device) == "cpu" and torch.backends.quantized.engine == "x86"


def to_int8(model: nn.Module) -> None:
    """For inference alone."""
    for part in list(model.modules()):
        for name, child in part.named_children():
            if isinstance(child, nn.Linear):
                setattr(part, name, Int8Linear(child))
