"""A summary, and where each of its sentences came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sentence:
    """`index` counts all the input's sentences from 0, and `source` is a document's id.

    An extracted sentence stands at `[start:end]` of that document. A written one has no offsets,
    and names the input sentence that it rests on most. `score` runs from 0 to 1. `repeats` is how
    many sentences of the input say the same, and `original` is the text before translation.
    `corrected_by` is the index of a correction that has been written into it, and `corrects` that
    of a sentence that it withdraws.
    """

    text: str
    source: str
    index: int
    start: int | None
    end: int | None
    score: float
    repeats: int = 1
    original: str | None = None
    corrected_by: int | None = None
    corrects: int | None = None


@dataclass(frozen=True)
class Summary:
    """`method` is the one that made it. `notes` say what a reader should know about how."""

    sentences: tuple[Sentence, ...]
    method: str
    notes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        lines = (line for sentence in self.sentences for line in sentence.text.splitlines())
        return " ".join(map(str.strip, lines))
