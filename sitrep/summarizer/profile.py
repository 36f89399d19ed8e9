"""A reader's standing interests, kept in a small TOML file."""

from __future__ import annotations

import json
import tomllib
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path

from sitrep.interface.errors import InputError

_FORM = 'A profile has two lists of words or phrases: likes = ["전차"] and dislikes = ["기상"].'


@dataclass(frozen=True)
class Profile:
    """Sentences about one of `likes` come first. Those about one of `dislikes` are left out."""

    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("likes", "dislikes"):
            topics = getattr(self, name)
            if not isinstance(topics, list | tuple) or not all(isinstance(t, str) for t in topics):
                raise InputError(f"{name} is not a list of texts. {_FORM}")
            object.__setattr__(self, name, tuple(topics))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Profile:
        from sitrep.reading.lines import read_lines

        lines = read_lines(Path(path))
        try:
            table = tomllib.loads("\n".join(lines))
            if unknown := sorted(table.keys() - {"likes", "dislikes"}):
                raise InputError(f"{unknown[0]} is not a setting. {_FORM}")
            return cls(**table)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path}: it is not TOML ({error}). {_FORM}") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def save(self, path: str | PathLike[str]) -> None:
        # A JSON list of strings is also a TOML one.
        lines = (f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in asdict(self).items())
        Path(path).write_text("".join(lines), encoding="utf-8")
