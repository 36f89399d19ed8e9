"""Finds a pretrained model's files: in a folder, the workspace, a bundle or the hub's cache."""

import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from sitrep.interface.errors import InputError

_ADVICE = 'Set `pretrained` to a folder that holds it, or to "" to train from scratch.'
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_TOKENIZERS = ("tokenizer.json", "*.model", "vocab.txt", "vocab.json")

_pulled: ContextVar[tuple[Path, Collection[str]] | None] = ContextVar("pulled", default=None)


@contextmanager
def pulled_into(folder: Path, unnamed: Collection[str]) -> Iterator[None]:
    """Meanwhile `folder` is searched first. Only a preset names the `unnamed`, so they are never
    downloaded: the user has not asked for them."""
    token = _pulled.set((folder, unnamed))
    try:
        yield
    finally:
        _pulled.reset(token)


def bundled_models() -> Path:
    """Where an offline bundle puts its models, each in a folder under its hub name."""
    return Path(os.environ.get("SITREP_MODELS") or Path(sys.prefix, "share", "sitrep", "models"))


def is_path(name: str) -> bool:
    return Path(name).expanduser().exists() or name.startswith(("/", ".", "~"))


def find_local(name: str) -> Path | None:
    """The model's folder, if it is a path, is pulled or bundled, or has been downloaded before."""
    return next((folder for folder in _places(name) if not lacking(folder)), None)


def _places(name: str) -> Iterator[Path]:
    yield Path(name).expanduser()
    if pulled := _pulled.get():
        yield pulled[0] / name
    yield bundled_models() / name
    from huggingface_hub import try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            yield Path(cached).parent
    except ValueError:
        pass  # not a hub name


def locate(name: str, advice: str = _ADVICE) -> Path:
    """The model's folder, downloaded if it is not on this machine yet."""
    from sitrep.artifacts.downloads import download

    if folder := find_local(name):
        return folder
    if is_path(name):
        raise InputError(f"{name} holds no {lacking(Path(name).expanduser())}. {advice}")
    if (pulled := _pulled.get()) and name in pulled[1]:
        raise InputError(f"The preset needs {name}, which is not here. Get it with `sitrep pull`.")
    try:
        return download(name)
    except InputError as error:
        raise InputError(f"{error} {advice}") from error


def lacking(folder: Path) -> str | None:
    """What a whole model would have. Without tokenizer files, every word is read as unknown."""
    if not (folder / "config.json").is_file():
        return "config.json"
    if missing := lacking_weights(folder):
        return missing
    if not any(any(folder.glob(pattern)) for pattern in _TOKENIZERS):
        return "tokenizer files, such as tokenizer.json"
    return None


def lacking_weights(folder: Path) -> str | None:
    missing = "weights"
    for name in _WEIGHTS:
        shards = [name] if (folder / name).is_file() else _shards(folder / f"{name}.index.json")
        cut = [shard for shard in shards if not _is_whole(folder / shard)]
        if shards and not cut:
            return None
        missing = f"whole {cut[0]}" if cut else missing
    return missing


def _shards(index: Path) -> list[str]:
    try:
        return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
    except (OSError, ValueError, KeyError):
        return []


def _is_whole(weights: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    if weights.suffix != ".safetensors":
        return weights.is_file()
    try:
        with safe_open(weights, "np"):  # it compares the file's length with its header
            return True
    except (OSError, SafetensorError):
        return False
