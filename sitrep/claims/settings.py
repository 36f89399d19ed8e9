"""How claims are made from documents."""

from typing import Any, Literal

from pydantic import Field

from sitrep.interface.options import Options

Language = Literal["ko", "en"]


class ClaimSettings(Options):
    per_document: int = Field(6, ge=0, description="Most claims made from a document. 0 is none.")
    variations: int = Field(
        1, ge=0, description="Most sentences of a document that are varied. It needs `pull`."
    )
    varied_documents: int = Field(
        200, ge=0, description="Most documents that get variations in one run, which takes time."
    )
    false_share: float = Field(0.5, ge=0, le=1, description="Share of answers turned false.")
    language: Literal["auto", "ko", "en"] = Field(
        "auto", description="The documents' language. `auto` decides for each sentence."
    )
    prompts: str = Field(
        "", description="A folder whose `ko.toml` or `en.toml` replaces the built-in prompts."
    )
    max_reply_tokens: int = Field(128, ge=8, description="Longest reply of the language model.")
    seed: int = Field(0, description="Decides the sentences, and which answers turn false.")


SETTINGS = ClaimSettings
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {"per_document": 4},
    "cpu": {},
    "gpu": {},
    "paper": {},
}
