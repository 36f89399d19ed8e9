"""Edits texts with a trained editor."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sitrep.artifacts.manifest import verify_if_sealed
from sitrep.data.edit_requests import CORRECTION, TASKS
from sitrep.editor.card import PARSER, Card
from sitrep.editor.difference import Edit, difference
from sitrep.editor.pronouns import Pronouns
from sitrep.editor.review import Review
from sitrep.editor.segmentation import segment
from sitrep.editor.tags import realize
from sitrep.interface.errors import InputError
from sitrep.interface.progress import in_chunks
from sitrep.reading.limits import MAX_CELL_CHARACTERS
from sitrep.text.analyser import Analyser
from sitrep.text.sentences import sentence_spans
from sitrep.training.upstream import load_analyser

if TYPE_CHECKING:
    from sitrep.editor.tagger import Tagger

TOO_LONG = "A sentence is longer than `max_tokens`, and is left as it is."


@dataclass(frozen=True)
class Edited:
    """`edits` turn `source` into `text`. `notes` say what was left undone, and why."""

    source: str
    text: str
    edits: tuple[Edit, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass
class _Passage:
    """Whole sentences that the model reads at once, from `start` to `end` of text `owner`."""

    owner: int
    start: int
    end: int
    text: str
    notes: list[str] = field(default_factory=list)


class Editor:
    def __init__(self, folder: Path, card: Card) -> None:
        self._folder, self.card = folder, card

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        folder = Path(folder)
        verify_if_sealed(folder)
        return cls(folder, Card.load(folder))

    @property
    def tasks(self) -> tuple[str, ...]:
        """The tasks that it was trained on."""
        return tuple(self.card.sentences)

    def edit(
        self,
        texts: Sequence[str],
        task: str = CORRECTION,
        *,
        min_confidence: float | None = None,
        pronouns: Mapping[str, str] | None = None,
    ) -> list[Edited]:
        """`min_confidence` and `pronouns` replace the settings that it was trained with."""
        settings = self.card.settings
        least = settings.min_confidence if min_confidence is None else min_confidence
        _check(texts, task, least)
        dictionary = Pronouns(settings.pronouns if pronouns is None else pronouns)
        if task not in self.tasks:
            note = f"The editor has learned no {task}, so the text is left as it is."
            return [Edited(text, text, notes=(note,)) for text in texts]
        known = self.card.precedents if task == CORRECTION else self.card.cuts.get(task)
        is_needed = settings.needs_precedent and known is not None
        review = Review(task, least, frozenset(known or ()) if is_needed else None)
        chunks = in_chunks(texts, "Editing")
        return [one for chunk in chunks for one in self._edit(chunk, review, dictionary)]

    @cached_property
    def _tagger(self) -> "Tagger":
        from sitrep.editor.tagger import Tagger

        return Tagger(self._folder, self.card)

    @cached_property
    def _analyser(self) -> Analyser | None:
        if self.card.settings.unit == "word":
            return None
        parser = self._folder / PARSER
        return load_analyser(parser if parser.is_dir() else None)

    def _edit(self, texts: Sequence[str], review: Review, pronouns: Pronouns) -> list[Edited]:
        passages = self._passages(texts, self.card.sentences[review.task])
        going = [passage for passage in passages if not passage.notes]
        for _ in range(self.card.settings.rounds if review.task == CORRECTION else 1):
            going = self._round(going, review)
        edited, notes = list(texts), [list[str]() for _ in texts]
        for passage in reversed(passages):
            whole = edited[passage.owner]
            edited[passage.owner] = whole[: passage.start] + passage.text + whole[passage.end :]
            notes[passage.owner][:0] = passage.notes
        edited = [self._pronominalized(text, pronouns) for text in edited]
        return [
            Edited(source, text, difference(source, text), tuple(dict.fromkeys(own)))
            for source, text, own in zip(texts, edited, notes, strict=True)
        ]

    def _passages(self, texts: Sequence[str], sentences: int) -> list[_Passage]:
        groups = [
            (owner, spans[first : first + sentences])
            for owner, spans in enumerate(map(sentence_spans, texts))
            for first in range(0, len(spans), sentences)
        ]
        passages = []
        while groups:
            tried = [
                _Passage(o, s[0][0], s[-1][1], texts[o][s[0][0] : s[-1][1]]) for o, s in groups
            ]
            fitting = self._tagger.fits([passage.text for passage in tried])
            halves = []
            for (owner, spans), passage, fits in zip(groups, tried, fitting, strict=True):
                if not fits and (half := len(spans) // 2):
                    halves += [(owner, spans[:half]), (owner, spans[half:])]
                else:
                    passage.notes += [] if fits else [TOO_LONG]
                    passages.append(passage)
            groups = halves
        return sorted(passages, key=lambda passage: (passage.owner, passage.start))

    def _round(self, passages: list[_Passage], review: Review) -> list[_Passage]:
        """Edit each once, and return those that changed and can be read again."""
        if not passages:
            return []
        sources = segment([passage.text for passage in passages], self._analyser)
        changed = []
        proposals = self._tagger.tag(sources, review.task)
        for passage, source, proposal in zip(passages, sources, proposals, strict=True):
            text, notes = review(source, proposal.tags, proposal.confidence)
            passage.notes += notes
            if text != source.text:
                passage.text = text
                changed.append(passage)
        if review.task != CORRECTION:
            return []
        fitting = self._tagger.fits([passage.text for passage in changed])
        return [passage for passage, fits in zip(changed, fitting, strict=True) if fits]

    def _pronominalized(self, text: str, pronouns: Pronouns) -> str:
        if not pronouns.may_apply(text):
            return text
        (source,) = segment([text], self._analyser)
        return text.replace(source.text, realize(source, pronouns.tags(source)) or source.text)


def _check(texts: Sequence[str], task: str, min_confidence: float) -> None:
    if task not in TASKS:
        raise InputError(f"There is no task named {task}. Choose from: {', '.join(TASKS)}.")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
    if isinstance(texts, str):
        raise InputError("Give a list of texts, even if it has only one.")
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"Text {number} has {len(text):,} characters; the most is {MAX_CELL_CHARACTERS:,}."
            )
