"""The summarizer's settings and presets."""

from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import Field

from sitrep.interface.options import Options
from sitrep.training.systems import entry

MethodName = Literal[
    "importance", "consensus", "lead", "features", "signatures", "textrank", "lexrank", "graphsum",
    "clustering", "discourse", "supervised", "templates", "opinosis", "predicates", "neural",
]  # fmt: skip
METHOD_NAMES: tuple[MethodName, ...] = get_args(MethodName)
DEFAULT_METHOD: MethodName = "importance"
DEFAULT_SENTENCES = 3

if TYPE_CHECKING:
    NeuralSettings = Options
else:
    NeuralSettings = entry("writer").settings_type


class SummarizerSettings(Options):
    methods: tuple[MethodName, ...] = Field(
        METHOD_NAMES,
        min_length=1,
        description="The methods to train and compare on dev. Of equals, the earlier one serves.",
    )
    sentences: int | None = Field(
        None, gt=0, description="A summary's usual length. Unset, it is the references' median."
    )
    max_train_documents: int = Field(
        20_000, gt=0, description="Training takes a sample of this many, if there are more."
    )
    max_dev_documents: int = Field(
        300, gt=0, description="Methods are compared on a sample of this many, if there are more."
    )
    source_words: int = Field(
        120, ge=10, description="A longer input is condensed to this before `neural` reads it."
    )
    neural: NeuralSettings = NeuralSettings()

    def pretrained_models(self) -> list[str]:
        return super().pretrained_models() if "neural" in self.methods else []


SETTINGS = SummarizerSettings
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "source_words": 60,
        "neural": {
            "max_report_tokens": 64,
            "shape": {"width": 64, "layers": 1},
            "schedule": {"steps": 80, "batch_size": 8, "checks": 3},
        },
    },
    "cpu": {"neural": {"dropout": 0.1}},
    "gpu": {
        "source_words": 250,
        "neural": {
            "pretrained": "KETI-AIR/ke-t5-base",
            "max_source_tokens": 1024,
            "dropout": 0.1,
            "schedule": {"learning_rate": 0.002, "epochs": 10},
        },
    },
    # The survey trains nothing itself. The model that it describes is an LSTM encoder-decoder.
    "paper": {
        "neural": {"architecture": "seq2seq", "dropout": 0.1, "schedule": {"learning_rate": 0.04}}
    },
}
