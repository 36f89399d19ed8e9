"""What an editor is asked to do."""

from dataclasses import dataclass

FUSION, SPLITTING, SHORTENING, CORRECTION = "fusion", "splitting", "shortening", "correction"
TASKS = (FUSION, SPLITTING, SHORTENING, CORRECTION)


@dataclass(frozen=True)
class EditRequest:
    text: str
    task: str = CORRECTION
