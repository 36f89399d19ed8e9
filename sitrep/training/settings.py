"""How long and how hard a model is trained."""

from typing import Literal

from pydantic import Field

from sitrep.interface.options import Options


class Schedule(Options):
    """Training ends at `epochs`, `steps` or the time budget, whichever comes first."""

    epochs: int = Field(30, gt=0, description="Most passes over the training data.")
    steps: int | None = Field(None, gt=0, description="Exact number of updates; replaces `epochs`.")
    min_steps: int = Field(600, ge=0, description="Small data sets get more epochs to reach this.")
    batch_size: int = Field(32, gt=0, description="Examples in one update.")
    accumulation: int = Field(
        1, gt=0, description="Parts that a batch is run in. Doubles after running out of memory."
    )
    optimizer: Literal["muon", "adamw", "adafactor"] = Field("muon", description="The optimizer.")
    learning_rate: float = Field(0.01, gt=0, description="Peak learning rate.")
    warmup_steps: int = Field(30, ge=0, description="Updates until the peak.")
    decay_share: float = Field(
        0.6, ge=0, le=1, description="Last share of training, in which the rate falls to zero."
    )
    checks: int = Field(12, gt=0, description="How many times the dev loss is taken.")
    patience: int | None = Field(
        6, gt=0, description="Stop after this many checks without a better dev loss."
    )
    precision: Literal["auto", "fp32", "bf16"] = Field(
        "auto", description="`auto` is bf16 where the device has it in hardware."
    )
    checkpoint_seconds: float = Field(30, ge=0, description="Least time between checkpoints.")
