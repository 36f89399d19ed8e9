"""Decides which of the model's changes are applied, one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from sitrep.data.edit_requests import CORRECTION, FUSION, SPLITTING
from sitrep.editor.grammar import fault
from sitrep.editor.omissions import loss
from sitrep.editor.precedents import omitted, places, sparing
from sitrep.editor.protection import violation
from sitrep.editor.segmentation import Segmented
from sitrep.editor.tags import KEEP, Tag, changes, place, spelled


@dataclass(frozen=True)
class Review:
    """With no `precedents`, a change needs none."""

    task: str
    min_confidence: float
    precedents: frozenset[str] | None = None

    def __call__(
        self, source: Segmented, tags: Sequence[Tag], confidence: Sequence[float]
    ) -> tuple[str, list[str]]:
        """The text with the changes that pass, and a note on each that protection stopped."""
        if self.task in (FUSION, SPLITTING) and self.precedents is not None:
            tags = sparing(source, tags, self.precedents)
        text, applied, notes = source.text, [KEEP] * len(tags), []
        for run in changes(tags):
            changed = [index for index in run if tags[index] != KEEP]
            splits = [index for index in changed if self._splits(tags[index])]
            if fmean(confidence[index] for index in splits or changed) < self.min_confidence:
                continue
            tried = [*applied[: run.start], *tags[run.start : run.stop], *applied[run.stop :]]
            if not self._has_precedent(source, tried, changed):
                continue
            if not (edited := spelled(placed := place(source, tried))):
                continue
            # Checked after each change, so that two wrong ones cannot cancel out.
            if harm := (
                violation(source.text, edited, self.task)
                or fault(source, tried, placed)
                or (None if self.task == CORRECTION else loss(source, tried))
            ):
                notes.append(f"An edit was not applied, because it would {harm}.")
            else:
                text, applied = edited, tried
        if any(map(self._splits, tags)) and not any(map(self._splits, applied)):
            return source.text, notes
        return text, notes

    def _splits(self, tag: Tag) -> bool:
        return self.task == SPLITTING and tag.phrase.ends_sentence

    def _has_precedent(self, source: Segmented, tags: Sequence[Tag], changed: list[int]) -> bool:
        if (known := self.precedents) is None:
            return True
        if self.task != CORRECTION:
            return known.issuperset(omitted(source, tags, self.task))
        return not any(known.isdisjoint(places(source, index, tags[index])) for index in changed)
