"""Language models that write for us: behind an OpenAI-compatible endpoint, or local."""

from sitrep.language_model.model import LanguageModel, Prompt, UnavailableError
from sitrep.language_model.opening import open_language_model
from sitrep.language_model.settings import LanguageModelSettings

__all__ = [
    "LanguageModel",
    "LanguageModelSettings",
    "Prompt",
    "UnavailableError",
    "open_language_model",
]
