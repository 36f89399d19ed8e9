"""Which text encoder a system starts from, and how much of it is trained."""

from typing import Literal

from pydantic import Field

from sitrep.interface.options import Options

Pooling = Literal["weighted", "first"]


class EncoderSettings(Options):
    pretrained: str | None = Field(
        None,
        description="A BERT, RoBERTa, XLM-R, DistilBERT, DeBERTa, ELECTRA or ModernBERT "
        "checkpoint, by hub name or folder. Empty trains from scratch.",
    )
    layers: int | None = Field(
        None, gt=0, description="Keep this many first layers. Empty is all, or 2 from scratch."
    )
    frozen_layers: int = Field(
        0, ge=0, description="Lowest pretrained layers that are not trained, nor the embeddings."
    )
    frozen_words: bool = Field(True, description="Do not train a pretrained word embedding.")
    dropout: float = Field(0.0, ge=0, lt=1, description="Dropout of hidden states.")
    width: int = Field(64, gt=0, multiple_of=32, description="Hidden size from scratch.")
    pieces: int = Field(4000, gt=0, description="Most word pieces from scratch.")
