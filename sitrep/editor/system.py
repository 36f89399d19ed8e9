"""The editor as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.data.example import Example
from sitrep.editor.editor import Editor
from sitrep.editor.request import EditRequest
from sitrep.editor.settings import EditorSettings
from sitrep.training.job import Job, Outcome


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


@dataclass(frozen=True)
class EditorSystem:
    settings: EditorSettings

    def pretrained(self) -> Sequence[str]:
        name = self.settings.encoder.pretrained
        return [name] if name else []

    def fit(
        self,
        train: Sequence[Example[EditRequest]],
        dev: Sequence[Example[EditRequest]],
        upstream: Mapping[str, Path],
        folder: Path,
        job: Job,
    ) -> Outcome:
        from sitrep.editor.fit import fit

        return fit(train, dev, folder, self.settings, job, upstream.get("parser"))

    def load(self, folder: Path) -> EditorModel:
        return EditorModel(Editor.load(folder))


SYSTEM = EditorSystem
