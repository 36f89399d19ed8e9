"""The writer's settings and presets."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sitrep.artifacts.downloads import ENTAILMENT, PROSE
from sitrep.checker.settings import CheckerSettings
from sitrep.interface.options import Options
from sitrep.training.settings import Schedule


class Shape(Options):
    """The size of a model trained from scratch."""

    width: int = Field(192, gt=0, multiple_of=32, description="Hidden size; a head has 32.")
    layers: int = Field(3, gt=0, description="Layers in the encoder, and in the decoder.")
    pieces: int = Field(4000, gt=0, description="Most word pieces.")


class ProseSchedule(Schedule):
    epochs: int = Field(3, gt=0, description="Most passes over the training data.")
    min_steps: int = Field(50, ge=0, description="Small data sets get more epochs to reach this.")
    batch_size: int = Field(16, gt=0, description="Examples in one update.")
    accumulation: int = Field(
        4, gt=0, description="Parts that a batch is run in. Doubles after running out of memory."
    )
    optimizer: Literal["muon", "adamw", "adafactor"] = Field("adamw", description="The optimizer.")
    learning_rate: float = Field(0.0007, gt=0, description="Peak learning rate.")
    warmup_steps: int = Field(10, ge=0, description="Updates until the peak.")
    checks: int = Field(3, gt=0, description="How many times the dev loss is taken.")


class VettingSettings(Options):
    pretrained: str | None = Field(
        None, description="An entailment model, which drops prose that its table does not bear out."
    )


class ProseSettings(Options):
    """For report types that are too free in their wording to be learned from scratch."""

    pretrained: str | None = Field(
        None, description="A T5 checkpoint that knows the reports' language. Empty is none."
    )
    most_reports: int = Field(
        5000, gt=0, description="With more such reports, the writer learns them as any others."
    )
    entailment: VettingSettings = VettingSettings()
    schedule: ProseSchedule = ProseSchedule()


class WriterSettings(Options):
    architecture: Literal["t5", "seq2seq", "templates"] = Field(
        "t5", description="`seq2seq` is the paper's LSTM rival; `templates` trains no network."
    )
    templates: bool = Field(
        True, description="Learn templates, for types with few reports and as the fallback."
    )
    fewest_reports: int = Field(
        40, gt=0, description="Where no type has this many reports, only templates are learned."
    )
    mode: Literal["references", "plain"] = Field(
        "references", description="`plain` spells every value out, as the paper does."
    )
    pretrained: str | None = Field(
        None, description="A T5 checkpoint, by hub name or folder. Empty trains from scratch."
    )
    added_words: int = Field(
        400, ge=0, description="Most domain words added to a pretrained vocabulary."
    )
    structure_tokens: bool = Field(True, description="Mark fields and cells with `<c>` and `<v>`.")
    fullest_references: bool = Field(
        True, description="Of a table's alternative reports, learn those that give the most fields."
    )
    best_per_type: bool = Field(
        False, description="Serve each report type from its own best dev checkpoint."
    )
    max_source_tokens: int = Field(512, ge=16, description="Longest input that the model reads.")
    max_report_tokens: int = Field(
        256, ge=8, description="Longest report that it learns or writes."
    )
    beam: int = Field(3, gt=0, description="Beam size.")
    greedy_first: bool = Field(
        True, description="Search with the beam only where the greedy text is not sound."
    )
    length_penalty: float = Field(1.0, ge=0, description="A beam's score is over length to this.")
    dropout: float = Field(0.0, ge=0, lt=1, description="Dropout.")
    label_smoothing: float = Field(0.0, ge=0, lt=1, description="Label smoothing.")
    scramble: float = Field(
        0.1, ge=0, le=1, description="Share of referenced names that training replaces with noise."
    )
    temperature: float = Field(
        2,
        ge=1,
        description="Above 1, rare report types are repeated in an epoch, as T5 mixes tasks.",
    )
    shape: Shape = Shape()
    schedule: Schedule = Schedule()
    prose: ProseSettings = ProseSettings()
    checker: CheckerSettings = Field(CheckerSettings(), description="Taken from `[checker]`.")

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.architecture == "seq2seq" and (self.pretrained or not self.structure_tokens):
            raise ValueError('seq2seq needs pretrained = "" and structure_tokens = true')
        if self.architecture == "templates" and not self.templates:
            raise ValueError('architecture = "templates" needs templates = true')
        return self


SETTINGS = WriterSettings
ONCE_PULLED = {"cpu": {"prose": {"pretrained": PROSE, "entailment": {"pretrained": ENTAILMENT}}}}
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {"shape": {"width": 96, "layers": 2}, "schedule": {"epochs": 5, "min_steps": 300}},
    "cpu": {},
    "gpu": {
        "pretrained": "KETI-AIR/ke-t5-base",
        "max_source_tokens": 1024,
        "dropout": 0.1,
        "schedule": {"learning_rate": 0.002, "epochs": 20, "batch_size": 64},
    },
    "paper": {
        "pretrained": "KETI-AIR/ke-t5-base",
        "mode": "plain",
        "templates": False,
        "best_per_type": True,
        "greedy_first": False,
        "temperature": 1,
        "fullest_references": False,
        "added_words": 395,
        "dropout": 0.1,
        "schedule": {
            "optimizer": "adafactor",
            "learning_rate": 0.001,
            "batch_size": 64,
            "epochs": 50,
            "checks": 50,
            "min_steps": 0,
            "warmup_steps": 0,
            "decay_share": 0,
            "patience": None,
        },
    },
}
