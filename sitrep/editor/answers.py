"""An editor's answers, in the form that its problem judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.edit_requests import EditRequest
from sitrep.editor.editor import Editor


@dataclass(frozen=True)
class EditorModel:
    editor: Editor

    def predict(self, inputs: Sequence[EditRequest]) -> list[str]:
        texts = {}
        for task in dict.fromkeys(one.task for one in inputs):
            for edited in self.editor.edit([one.text for one in inputs if one.task == task], task):
                texts[EditRequest(edited.source, task)] = edited.text
        return [texts[one] for one in inputs]

    def strangeness(self, inputs: Sequence[EditRequest]) -> Mapping[str, float]:
        untrained = sum(one.task not in self.editor.tasks for one in inputs)
        return {"untrained_tasks": untrained / len(inputs)} if inputs else {}


def load(folder: Path) -> EditorModel:
    return EditorModel(Editor.load(folder))
