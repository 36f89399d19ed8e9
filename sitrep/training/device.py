"""What the machine can run a network on."""

from pathlib import Path

import torch
from torch.accelerator import current_accelerator

from sitrep.text.int8 import suits_int8


def best_device() -> torch.device:
    # cuDNN's attention makes a plan for each new shape, and our batches have ever new shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return current_accelerator(check_available=True) or torch.device("cpu")


def has_fast_bf16(device: torch.device) -> bool:
    """Emulated bf16 is many times slower than fp32, so only hardware counts."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpuinfo = Path("/proc/cpuinfo")
    return device.type == "cpu" and cpuinfo.exists() and "avx512_bf16" in cpuinfo.read_text()


def uses_bf16(precision: str, device: torch.device) -> bool:
    return precision == "bf16" or (precision == "auto" and has_fast_bf16(device))


def uses_int8(precision: str, device: torch.device) -> bool:
    """For serving an encoder that has been measured in it."""
    return precision == "auto" and not has_fast_bf16(device) and suits_int8(device)
