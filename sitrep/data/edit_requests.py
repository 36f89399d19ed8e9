"""What an editor is asked to do."""

from dataclasses import dataclass
from typing import Literal, get_args

Task = Literal["fusion", "splitting", "shortening", "correction"]
TASKS: tuple[str, ...] = get_args(Task)
FUSION, SPLITTING, SHORTENING, CORRECTION = TASKS


@dataclass(frozen=True)
class EditRequest:
    text: str
    task: str = CORRECTION
