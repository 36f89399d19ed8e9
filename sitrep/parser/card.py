"""Everything that a trained parser knows apart from its weights: `parser.json`."""

from __future__ import annotations

from dataclasses import dataclass

from sitrep.artifacts.cards import SystemCard
from sitrep.parser.lexicon import Lexicon
from sitrep.parser.settings import ParserSettings
from sitrep.parser.transitions import Action


@dataclass(frozen=True)
class Card(SystemCard):
    system = "parser"

    settings: ParserSettings
    grams: list[int]
    actions: list[Action]
    lexicon: Lexicon
