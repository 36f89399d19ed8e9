"""The champions' worst answers, with the words in which each differs from its reference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from warehouse.history.queries import ask
from warehouse.store.engine import Connection

_PER_SYSTEM, _LONGEST = 10, 2000


@dataclass(frozen=True)
class Phrase:
    text: str
    differs: bool


@dataclass(frozen=True)
class WorstExample:
    system: str
    model_id: str
    split: str
    slice: str
    group_id: str
    example_id: str
    score: float
    input: str
    prediction: list[Phrase]
    reference: list[Phrase]


def worst_examples(connection: Connection) -> Iterator[WorstExample]:
    for row in ask(connection, "worst_examples", count=_PER_SYSTEM):
        given, said, wanted = (_cut(row.pop(name)) for name in ("input", "prediction", "reference"))
        prediction, reference = _contrast(said, wanted)
        yield WorstExample(**row, input=given, prediction=prediction, reference=reference)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _contrast(said: str, wanted: str) -> tuple[list[Phrase], list[Phrase]]:
    ours, theirs = (re.findall(r"\S+\s*", f"{text} ") for text in (said, wanted))
    prediction, reference = [], []
    for change, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        prediction.append(Phrase("".join(ours[a:b]), change != "equal"))
        reference.append(Phrase("".join(theirs[c:d]), change != "equal"))
    return [one for one in prediction if one.text], [one for one in reference if one.text]
