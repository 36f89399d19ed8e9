"""The editor's settings and presets."""

from typing import Any, Literal

from pydantic import Field

from sitrep.artifacts.downloads import RERANKER
from sitrep.interface.options import Options
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.training.settings import Schedule


class EditorSettings(Options):
    unit: Literal["morpheme", "word"] = Field(
        "morpheme", description="What gets a tag in Korean text. Other text is tagged by word."
    )
    analyser: Literal["parser", "kiwi"] = Field(
        "parser", description="What finds morphemes. `parser` is Kiwi until a parser is released."
    )
    decoder: Literal["feedforward", "autoregressive"] = Field(
        "feedforward", description="`autoregressive` sees the tags before each one, and is slower."
    )
    phrases: int = Field(500, ge=0, description="Most phrases that the editor can add.")
    phrase_choice: Literal["frequency", "coverage"] = Field(
        "frequency", description="`coverage` takes the phrase that completes most pairs, greedily."
    )
    min_phrase_count: int = Field(2, gt=0, description="Pairs that a phrase must be added in.")
    partial_pairs: bool = Field(
        True, description="Learn what can be learned from pairs that need a missing phrase."
    )
    min_confidence: float = Field(
        0.5, ge=0, le=1, description="An edit that is less likely than this is not applied."
    )
    rounds: int = Field(3, gt=0, description="Most passes of `correction` over a text.")
    needs_precedent: bool = Field(
        True, description="Apply a correction only to words that train shows it on."
    )
    convention_repeats: int = Field(
        15,
        ge=0,
        description="A word corrected one way this often is learned even though other pairs "
        "leave it. 0 lets the majority decide.",
    )
    pronouns: dict[str, str] = Field(
        {}, description="Names, each with the pronoun that replaces it when a text repeats it."
    )
    max_tokens: int = Field(256, ge=16, description="Most word pieces that are read at once.")
    encoder: EncoderSettings = EncoderSettings()
    schedule: Schedule = Schedule()


def _fine_tuning(pretrained: str, rate: float, epochs: int) -> dict[str, Any]:
    return {
        "encoder": {"pretrained": pretrained, "frozen_words": False, "dropout": 0.1},
        "schedule": {
            "optimizer": "adamw",
            "learning_rate": rate,
            "epochs": epochs,
            "warmup_steps": 100,
            "decay_share": 0.9,
        },
    }


SETTINGS = EditorSettings
# The reranker's body is a small multilingual encoder, so the editor needs no download of its own.
ONCE_PULLED = {
    "cpu": {
        "encoder": {"pretrained": RERANKER, "layers": 12},
        "schedule": {"optimizer": "adamw", "learning_rate": 2e-4, "batch_size": 16, "epochs": 5},
    }
}
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "analyser": "kiwi",
        "rounds": 2,
        "encoder": {"layers": 1},
        "schedule": {
            "epochs": 6,
            "min_steps": 300,
            "batch_size": 16,
            "learning_rate": 0.03,
            "checks": 3,
        },
    },
    "cpu": {
        "encoder": {"width": 128, "layers": 3, "dropout": 0.1},
        "schedule": {"epochs": 12, "learning_rate": 0.02},
    },
    "gpu": _fine_tuning("klue/roberta-large", 3e-5, 8) | {"decoder": "autoregressive"},
    "paper": _fine_tuning("google-bert/bert-base-multilingual-cased", 3e-5, 3)
    | {
        "unit": "word",
        "decoder": "autoregressive",
        "min_phrase_count": 1,
        "partial_pairs": False,
        "min_confidence": 0,
        "needs_precedent": False,
        "convention_repeats": 0,
    },
}
