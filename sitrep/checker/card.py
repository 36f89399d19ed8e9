"""Everything that a trained checker knows: `checker.json`."""

from dataclasses import dataclass

from sitrep.artifacts.cards import SystemCard
from sitrep.checker.lexicon import Lexicon


@dataclass(frozen=True)
class Card(SystemCard):
    system = "checker"

    lexicon: Lexicon
