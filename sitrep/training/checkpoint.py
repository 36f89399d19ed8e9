"""Where a training stands, in one safetensors file that is replaced whole."""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

log = logging.getLogger(__name__)

Weights = dict[str, Tensor]


@dataclass
class Position:
    """`best` gives, for each slice of dev, the lowest loss so far and the step it came at."""

    step: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0.0
    checks: int = 0
    checks_without_gain: int = 0
    best: dict[str, tuple[float, int]] = field(default_factory=dict)


def weights_of(model: nn.Module) -> Weights:
    return {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()}


@torch.no_grad()
def set_weights(model: nn.Module, weights: Weights) -> None:
    for name, weight in model.named_parameters():
        weight.copy_(weights[name])


def save_checkpoint(
    path: Path,
    position: Position,
    weights: dict[int, Weights],
    optimizers: Sequence[torch.optim.Optimizer],
) -> None:
    """`weights` holds the model at the present step and at each best one."""
    tensors = {f"weights/{s}/{name}": w for s, held in weights.items() for name, w in held.items()}
    numbers = {}
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            for name, value in state.items():
                key = f"optimizer{number}/{index}/{name}"
                if isinstance(value, Tensor):
                    tensors[key] = value.contiguous()
                else:
                    numbers[key] = value
    metadata = {"position": json.dumps(asdict(position)), "numbers": json.dumps(numbers)}
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_suffix(".partial")
    try:
        with staged.open("wb") as file:
            file.write(save(tensors, metadata))
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def load_checkpoint(
    path: Path, optimizers: Sequence[torch.optim.Optimizer]
) -> tuple[Position, dict[int, Weights]] | None:
    """Restore the optimizers and return the rest; None where there is nothing to resume."""
    if not path.exists():
        return None
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
            stored = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        log.warning("The checkpoint %s is damaged (%s), so training starts over.", path, error)
        return None
    parts: dict[str, dict[int, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for key, value in (stored | json.loads(metadata["numbers"])).items():
        part, index, name = key.split("/", 2)
        parts[part][int(index)][name] = value
    for number, optimizer in enumerate(optimizers):
        optimizer.load_state_dict(optimizer.state_dict() | {"state": parts[f"optimizer{number}"]})
    return Position(**json.loads(metadata["position"])), dict(parts["weights"])
