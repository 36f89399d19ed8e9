"""From the inbox to the lake, and back out of it as tables and texts."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """`ingestion` had this package's name, and its classes are still found here."""
    if name in ("Intake", "Receipt"):
        return getattr(import_module(f"{__name__}.ingestion"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
