"""Cuts a text into the phrases that the page marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from sitrep.facts.report import Statement


@dataclass(frozen=True)
class Phrase:
    """`mark` is `differs`, a verdict, or empty."""

    text: str
    mark: str = ""


def shortened(text: str, longest: int = 2000) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def contrast(said: str, wanted: str) -> tuple[list[Phrase], list[Phrase]]:
    """Both texts, with the words in which each differs from the other."""
    ours, theirs = (re.findall(r"\S+\s*", f"{shortened(text)} ") for text in (said, wanted))
    prediction, reference = [], []
    for change, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        prediction.append(Phrase("".join(ours[a:b]), "differs" * (change != "equal")))
        reference.append(Phrase("".join(theirs[c:d]), "differs" * (change != "equal")))
    return [one for one in prediction if one.text], [one for one in reference if one.text]


def judged(text: str, statements: Sequence[Statement]) -> list[Phrase]:
    cuts = sorted({0, len(text), *(at for one in statements for at in (one.start, one.end))})
    return [
        Phrase(text[a:b], next((s.verdict for s in statements if s.start <= a and b <= s.end), ""))
        for a, b in pairwise(cuts)
    ]
