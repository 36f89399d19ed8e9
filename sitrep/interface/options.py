"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict


class Options(BaseModel):
    """Frozen, and strict about names, so that a misspelt setting is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def pretrained_models(self) -> list[str]:
        """What the `pretrained` settings name, here and in the groups below."""
        groups = (value for _, value in self if isinstance(value, Options))
        own = [name] if (name := getattr(self, "pretrained", None)) else []
        return own + [name for group in groups for name in group.pretrained_models()]


def overlaid(base: Any, top: Any) -> Any:
    """`top` laid over `base`, table by table."""
    if not (isinstance(base, Mapping) and isinstance(top, Mapping)):
        return top
    return {**base, **{name: overlaid(base.get(name), value) for name, value in top.items()}}
