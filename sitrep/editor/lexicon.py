"""Numbers for the units that train has often. The tagger reads them beside the encoder's states."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import get_args

from sitrep.editor.units import ENDINGS, TEXT, Kind, Unit

RARE = 1  # 0 is padding
_KINDS = get_args(Kind)
SHAPES = 1 + len(_KINDS) * 8
_MOST = 20_000


@lru_cache(maxsize=1 << 16)
def name(unit: Unit) -> str:
    """The same for 3대 and 12대, and not for the text 은, the particle 은 and the ending 은."""
    form = re.sub(r"\d+", "0", unit.form.lower())
    if unit.kind == TEXT:
        return form
    return (
        f"+{form}"
        if unit.kind == "particle"
        else f"-{form}"
        if unit.kind in ENDINGS
        else f"{form}-"
    )


@lru_cache(maxsize=1 << 16)
def shape(unit: Unit) -> int:
    marks = bool(unit.gap), unit.form[:1].isupper(), any(map(str.isdigit, unit.form))
    return 1 + 8 * _KINDS.index(unit.kind) + sum(mark << bit for bit, mark in enumerate(marks))


@dataclass(frozen=True)
class Lexicon:
    names: tuple[str, ...]

    @classmethod
    def learn(cls, units: Iterable[Unit]) -> "Lexicon":
        counts = Counter(map(name, units))
        return cls(tuple(known for known, count in counts.most_common(_MOST) if count > 2))

    def __len__(self) -> int:
        return len(self.names) + 2

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {known: number for number, known in enumerate(self.names, 2)}

    def number(self, unit: Unit) -> int:
        return self._numbers.get(name(unit), RARE)
