"""One input with the outputs that people wrote for it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Input = TypeVar("Input")


@dataclass(frozen=True)
class Example(Generic[Input]):
    """`group` is what the gate resamples, and `slice` what metrics are broken down by."""

    input: Input
    references: tuple[str, ...]
    example_id: str = ""
    group: str = ""
    slice: str = ""
