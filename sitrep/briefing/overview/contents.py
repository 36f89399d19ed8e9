"""What an exercise's overview holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Importance:
    """Why a report matters, the weightiest reason first."""

    weight: float = 0


@dataclass(frozen=True)
class Overview:
    source: str
    exercise_id: str
