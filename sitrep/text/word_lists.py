"""The words that the rules of this package need, from the files in `words/`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def words(name: str) -> Mapping[str, Any]:
    return tomllib.loads((files("sitrep.text") / "words" / f"{name}.toml").read_text("utf-8"))
