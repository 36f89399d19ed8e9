"""The parser's settings and presets."""

from typing import Any, Literal

from pydantic import Field

from sitrep.artifacts.downloads import ENTAILMENT
from sitrep.interface.options import Options
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.training.settings import Schedule


class Shape(Options):
    """The size of the network. Its encoders read both ways, and their sizes are of one way."""

    embedding: int = Field(32, gt=0, description="Size of a unigram, bigram or trigram.")
    syllable_lstm: int = Field(80, gt=0, description="Size of the morphology encoder.")
    syntax_lstm: int = Field(112, gt=0, description="Size of the syntax encoder.")
    syntax_layers: int = Field(2, gt=0, description="Layers in the syntax encoder.")
    syntax_reads: Literal["words", "syllables"] = Field(
        "words",
        description="`words` reads the morphology encoder's states, a word at a time. "
        "`syllables` reads embeddings of its own, as the paper does.",
    )
    syntax_reads_transformer: bool = Field(
        False, description="The syntax encoder is given the transformer's states as well."
    )
    state: int = Field(112, gt=0, description="Size of a parser state's vector.")
    state_lstm: int = Field(32, gt=0, description="Size of the LSTM over parser states.")


class ParserSchedule(Schedule):
    epochs: int = Field(30, gt=0, description="Most passes over the training data.")
    min_steps: int = Field(2500, ge=0, description="Small treebanks get more epochs to reach this.")
    batch_size: int = Field(96, gt=0, description="Sentences in one update.")
    learning_rate: float = Field(0.02, gt=0, description="Peak learning rate.")
    patience: int | None = Field(
        None, gt=0, description="Stop after this many checks without fewer wrong actions on dev."
    )


class ParserSettings(Options):
    architecture: Literal["joint", "pipeline"] = Field(
        "joint", description="`pipeline` is the paper's rival: it tags first and parses afterwards."
    )
    pretraining: bool = Field(
        True, description="Start the syllable encoder from a model that learned morphology alone."
    )
    pretraining_share: float = Field(
        0.1, gt=0, lt=1, description="That model's share of the time and of the epochs."
    )
    tagger_share: float = Field(
        0.3, gt=0, lt=1, description="The share of the time that a pipeline gives its tagger."
    )
    names: tuple[str, ...] = Field(
        (), description="The user dictionary: names that stay whole, each `NAME` or `NAME\\tTAG`."
    )
    head_weight: float = Field(
        1.0,
        ge=0,
        description="How far a score for each word's head guides the actions. 0 learns none.",
    )
    reversed_relations: tuple[str, ...] = Field(
        ("conj",), description="Relations that are learned head-last, so that fewer arcs cross."
    )
    most_ngrams: int = Field(80_000, gt=0, description="Most unigrams, bigrams and trigrams.")
    dropout: float = Field(0.2, ge=0, lt=1, description="Dropout, of n-grams and tags too.")
    shape: Shape = Shape()
    encoder: EncoderSettings = Field(
        EncoderSettings(), description="A transformer is added to the input if `pretrained` is set."
    )
    schedule: ParserSchedule = ParserSchedule()


SETTINGS = ParserSettings
# The entailment model's lower layers, frozen: a CPU then reads each sentence with them only once.
ONCE_PULLED = {
    "cpu": {
        "pretraining": False,
        "dropout": 0.3,
        "encoder": {"pretrained": ENTAILMENT, "layers": 8, "frozen_layers": 8},
        "shape": {"syntax_reads_transformer": True},
        "schedule": {"epochs": 14, "checks": 7},
    }
}
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "dropout": 0.1,
        "shape": {
            "embedding": 24,
            "syllable_lstm": 48,
            "syntax_lstm": 48,
            "syntax_layers": 1,
            "state": 64,
            "state_lstm": 32,
        },
        "schedule": {
            "epochs": 5,
            "min_steps": 220,
            "batch_size": 16,
            "checks": 3,
            "warmup_steps": 10,
        },
    },
    "cpu": {},
    "gpu": {
        "encoder": {"pretrained": "klue/roberta-large", "dropout": 0.1},
        "shape": {"syllable_lstm": 256, "syntax_lstm": 384, "state": 384, "state_lstm": 128},
        "schedule": {"learning_rate": 0.002, "epochs": 20, "batch_size": 32},
    },
    "paper": {
        "head_weight": 0,
        "reversed_relations": [],
        "dropout": 0.2,
        "shape": {"syntax_reads": "syllables", "syntax_lstm": 256, "state_lstm": 256},
        "schedule": {
            "optimizer": "adamw",
            "learning_rate": 0.0005,
            "batch_size": 32,
            "decay_share": 0,
        },
    },
}
