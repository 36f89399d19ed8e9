"""The retriever's settings and presets."""

from typing import Any

from pydantic import Field

from sitrep.artifacts.downloads import RERANKER
from sitrep.interface.options import Options
from sitrep.text.encoder_settings import EncoderSettings, Pooling
from sitrep.training.settings import Schedule


class RerankerSettings(Options):
    pretrained: str | None = Field(
        None, description="A cross-encoder with one output, by hub name or folder. Not trained."
    )


class RetrieverSettings(Options):
    fine_tune: bool = Field(True, description="Off, the encoder is served as it comes.")
    shared_encoder: bool = Field(
        True, description="One encoder reads questions and passages. DPR has one for each."
    )
    pooling: Pooling | None = Field(
        None,
        description="`weighted` is a mean of the tokens with learned weights; `first` is [CLS]. "
        "Unset is what the model declares, or else `weighted`.",
    )
    question_prefix: str | None = Field(
        None, description="Put before each question. Unset is what the model declares."
    )
    passage_prefix: str | None = Field(
        None, description="Put before each passage. Unset is what the model declares."
    )
    cosine: bool = Field(True, description="Compare by cosine. DPR uses the bare inner product.")
    temperature: float = Field(0.05, gt=0, description="Training divides similarities by this.")
    hard_negatives: int = Field(
        1, ge=0, description="Wrong passages that BM25 ranks high, for each right one in a batch."
    )
    questions_per_passage: int = Field(
        4, gt=0, description="Most questions that share one reading of their passage in a batch."
    )
    dense_weight: float | None = Field(
        None, ge=0, le=1, description="The encoder's share of the fused score. Unset, dev decides."
    )
    encoder: EncoderSettings = EncoderSettings()
    reranker: RerankerSettings = RerankerSettings()
    schedule: Schedule = Schedule()


_SHORT = {"min_steps": 100, "warmup_steps": 10, "checks": 4}

SETTINGS = RetrieverSettings
ONCE_PULLED = {preset: {"reranker": {"pretrained": RERANKER}} for preset in ("cpu", "gpu")}
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "encoder": {"layers": 1},
        "schedule": {"steps": 100, "learning_rate": 0.03, "warmup_steps": 10, "checks": 2},
    },
    "cpu": {"encoder": {"width": 128, "pieces": 8000}, "schedule": _SHORT | {"epochs": 4}},
    "gpu": {
        "pooling": "first",
        "encoder": {"pretrained": "nlpai-lab/KURE-v1"},
        "schedule": _SHORT
        | {"optimizer": "adamw", "learning_rate": 1e-5, "epochs": 3, "batch_size": 64},
    },
    "paper": {
        "shared_encoder": False,
        "pooling": "first",
        "cosine": False,
        "temperature": 1,
        "questions_per_passage": 1,
        "encoder": {"pretrained": "klue/bert-base", "frozen_words": False, "dropout": 0.1},
        "schedule": {
            "optimizer": "adamw",
            "learning_rate": 1e-5,
            "batch_size": 128,
            "epochs": 40,
            "min_steps": 0,
            "warmup_steps": 100,
            "decay_share": 1,
            "patience": None,
        },
    },
}
