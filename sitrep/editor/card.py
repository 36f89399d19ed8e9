"""Everything that a trained editor knows apart from its weights: `editor.json`."""

from __future__ import annotations

from dataclasses import dataclass, field

from sitrep.artifacts.cards import SystemCard
from sitrep.editor.lexicon import Lexicon
from sitrep.editor.settings import EditorSettings
from sitrep.editor.tags import Tag

ENCODER, PARSER, WEIGHTS = "encoder", "parser", "decoder.safetensors"


@dataclass(frozen=True)
class Card(SystemCard):
    """`tags` opens with KEEP. `sentences` has each trained task, with how many it reads at once.

    `pairs` counts the training pairs by what became of them, and `coverage` is the phrase
    vocabulary's. `precedents` are for corrections and `cuts` for the other tasks; a model of the
    first release has no `cuts`.
    """

    system = "editor"

    settings: EditorSettings
    sentences: dict[str, int]
    pairs: dict[str, int]
    coverage: dict[str, dict[int, float]]
    tags: tuple[Tag, ...]
    lexicon: Lexicon
    precedents: tuple[str, ...]
    cuts: dict[str, tuple[str, ...]] = field(default_factory=dict)
