"""How models are scored, and what it takes to replace the champion."""

from pydantic import Field

from sitrep.interface.options import Options
from sitrep.text.tokenizers import TokenizerName


class MetricSettings(Options):
    tokenizer: TokenizerName = Field(
        "morpheme",
        description="Tokens for BLEU and ROUGE. `morpheme` is Kiwi; `13a` suits English.",
    )
    lowercase: bool = Field(False, description="Ignore case in BLEU, ROUGE and chrF.")


class GateSettings(Options):
    min_gain: float = Field(0.3, ge=0, description="Points that a challenger must gain.")
    alpha: float = Field(
        0.05, gt=0, lt=0.5, description="Most chance of promoting a model that is no better."
    )
    max_slice_drop: float = Field(
        10, gt=0, description="Points that one report type may lose before it counts as collapsed."
    )
    min_slice_size: int = Field(10, gt=0, description="Examples that a slice needs to be checked.")
    max_safety_drop: float = Field(
        2, ge=0, description="Points of value precision that a challenger may lose."
    )
