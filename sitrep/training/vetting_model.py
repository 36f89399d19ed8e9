"""Opens an entailment model for a system that only asks its opinion."""

from pathlib import Path

from sitrep.text.entailment import Entailment
from sitrep.training.device import best_device, has_fast_bf16

_MAX_TOKENS = 384


def vetting_model(folder: Path) -> Entailment:
    device = best_device()
    return Entailment(folder, _MAX_TOKENS, has_fast_bf16(device), device)
