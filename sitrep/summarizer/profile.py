"""A reader's standing interests, kept in a small TOML file."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path

from sitrep.interface.errors import InputError

_FORM = (
    'A profile has two lists of words or phrases: likes = ["전차"] and dislikes = ["기상"]. '
    'It may also weigh some: weights = { "지뢰" = 5 }.'
)
_MOST_WEIGHT = 1000


@dataclass(frozen=True)
class Profile:
    """Sentences about one of `likes` come first. Those about one of `dislikes` are left out.

    A sentence's score is multiplied by the weight of each topic in `weights` that it is about.
    """

    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name in ("likes", "dislikes"):
            topics = getattr(self, name)
            if not isinstance(topics, list | tuple) or not all(isinstance(t, str) for t in topics):
                raise InputError(f"{name} is not a list of texts. {_FORM}")
            object.__setattr__(self, name, tuple(topics))
        if not isinstance(self.weights, Mapping) or not all(
            isinstance(topic, str) and type(weight) in (int, float) and 0 <= weight <= _MOST_WEIGHT
            for topic, weight in self.weights.items()
        ):
            raise InputError(f"weights are numbers from 0 to {_MOST_WEIGHT:,}. {_FORM}")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Profile:
        from sitrep.reading.lines import read_lines

        lines = read_lines(Path(path))
        try:
            table = tomllib.loads("\n".join(lines))
            if unknown := sorted(table.keys() - {"likes", "dislikes", "weights"}):
                raise InputError(f"{unknown[0]} is not a setting. {_FORM}")
            return cls(**table)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path}: it is not TOML ({error}). {_FORM}") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def save(self, path: str | PathLike[str]) -> None:
        # A JSON string, or a list of them, is also a TOML one.
        quoted = partial(json.dumps, ensure_ascii=False)
        lines = [f"likes = {quoted(self.likes)}\n", f"dislikes = {quoted(self.dislikes)}\n"]
        lines += (f"weights.{quoted(topic)} = {own}\n" for topic, own in self.weights.items())
        Path(path).write_text("".join(lines), encoding="utf-8")
