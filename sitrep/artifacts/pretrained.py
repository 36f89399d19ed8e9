"""Finds a pretrained model's files. This is the only place that may contact a model hub."""

import os
import sys
from pathlib import Path

from sitrep.interface.errors import InputError

_FILES = [
    "config.json", "generation_config.json", "tokenizer*.json", "special_tokens_map.json",
    "chat_template.jinja", "*.model", "vocab.txt", "vocab.json", "merges.txt",
]  # fmt: skip
_ADVICE = 'Set `pretrained` to a folder that holds it, or to "" to train from scratch.'
_WEIGHTS = (
    ["model.safetensors", "model-*.safetensors", "*.safetensors.index.json"],
    ["pytorch_model*"],
)


def bundled_models() -> Path:
    """Where an offline bundle puts its models, each in a folder under its hub name."""
    return Path(os.environ.get("SITREP_MODELS") or Path(sys.prefix, "share", "sitrep", "models"))


def find_local(name: str) -> Path | None:
    """The model's folder, if it is a path, is bundled, or has been downloaded before."""
    from huggingface_hub import try_to_load_from_cache

    folders = [Path(name).expanduser(), bundled_models() / name]
    try:
        if isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            folders.append(Path(cached).parent)
    except ValueError:
        pass  # not a hub name
    return next(filter(_has_weights, folders), None)


def locate(name: str, advice: str = _ADVICE) -> Path:
    """The model's folder, downloaded if it is not on this machine yet."""
    from huggingface_hub import snapshot_download

    if folder := find_local(name):
        return folder
    if Path(name).expanduser().exists() or name.startswith(("/", ".", "~")):
        raise InputError(f"{name} holds no config.json with weights. {advice}")
    try:
        for weights in _WEIGHTS:
            folder = Path(snapshot_download(name, allow_patterns=_FILES + weights))
            if _has_weights(folder):
                return folder
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise InputError(f"The model {name} could not be downloaded ({cause}). {advice}") from error
    raise InputError(f"The model {name} has no PyTorch weights. {advice}")


def _has_weights(folder: Path) -> bool:
    weights = (file for patterns in _WEIGHTS for name in patterns for file in folder.glob(name))
    return (folder / "config.json").is_file() and any(weights)
