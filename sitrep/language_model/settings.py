"""Which language model writes claims and translations, if any."""

from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, field_validator, model_validator

from sitrep.interface.options import Options


class LanguageModelSettings(Options):
    # Someone may paste a key where it does not belong, and an error must not repeat it.
    model_config = ConfigDict(hide_input_in_errors=True)

    model: str = Field(
        "",
        description="Its name at `url`, or else a local model's hub name or folder. Empty is none.",
    )
    url: str = Field(
        "", description="An OpenAI-compatible endpoint, such as `http://127.0.0.1:8000/v1`."
    )
    key_variable: str = Field(
        "",
        pattern="^([A-Z_][A-Z0-9_]*)?$",
        description="The name of the environment variable that holds the endpoint's key.",
    )
    extra_body: dict[str, Any] = Field(
        {}, description='Added to each request, such as `{ reasoning_effort = "none" }`.'
    )
    max_requests: int = Field(
        10_000, ge=0, description="Most requests in one run, retries included."
    )
    concurrency: int = Field(
        4, gt=0, le=256, description="Requests in flight, or prompts in a local model's batch."
    )
    attempts: int = Field(
        5, gt=0, description="Tries of a request that timed out, met a busy server or broke off."
    )
    retry_seconds: float = Field(
        1, ge=0, description="The first wait before a retry. It doubles, up to a minute."
    )
    timeout_seconds: float = Field(120, gt=0, description="Longest wait for a reply.")

    @field_validator("url")
    @classmethod
    def _is_plain(cls, url: str) -> str:
        parts = urlsplit(url)
        if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
            raise ValueError("it must start with http:// or https:// and name a host")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("it must hold no password or query; give a key by `key_variable`")
        return url.rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.url and not self.model:
            raise ValueError("`url` needs `model`, the name that the endpoint knows it by")
        return self


SETTINGS = LanguageModelSettings
PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {},
    "cpu": {},
    "gpu": {"model": "kakaocorp/kanana-1.5-8b-instruct-2505", "concurrency": 16},
    "paper": {},
}
