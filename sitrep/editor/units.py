"""The tokens that get tags, and how a row of them is spelled."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from sitrep.editor.conjugation import attach, short_copula
from sitrep.text.particles import agree

Kind = Literal[
    "text", "particle", "stem", "regular stem", "copula", "short copula", "ending", "long ending"
]
TEXT: Kind = "text"
STEMS = ("stem", "regular stem", "copula", "short copula")
ENDINGS = ("ending", "long ending")

CONTEXT = 60  # characters that a particle looks back on, past a parenthesis


class Unit(NamedTuple):
    """Text is spelled as it is. A particle such as 은/는, a stem and an ending follow the rules.

    `gap` is the white space before it. In a phrase, None stands for that of the replaced unit.
    """

    form: str
    kind: Kind = TEXT
    gap: str | None = ""

    @property
    def key(self) -> tuple[str, str]:
        """What two units share when one can be kept as the other."""
        return self.form[:1].lower() + self.form[1:], self.kind

    @property
    def is_word(self) -> bool:
        return self.kind == TEXT and self.form[:1].isalnum()


END = Unit("")  # closes every text, so that a phrase can be added after the last word


def spell(units: Iterable[Unit], before: str = "") -> str | None:
    """The text that follows `before`, or None if a stem, ending or particle is left dangling."""
    text = before
    predicate: list[Unit] = []
    for unit in (*units, END):
        if unit.kind in ENDINGS:
            if not predicate or unit.gap:
                return None
            predicate.append(unit)
            continue
        if len(predicate) == 1:
            return None
        if predicate:
            text += _conjugate(tuple(predicate), text[-1:] if "copula" in predicate[0].kind else "")
        predicate = [unit] if unit.kind in STEMS else []
        if unit.kind == "particle" and (unit.gap or not text):
            return None
        if unit.kind == "particle" and "/" in unit.form:
            text += agree(text[-CONTEXT:], unit.form)
        else:
            text += (unit.gap or "") + ("" if predicate else unit.form)
    return text[len(before) :]


@lru_cache(maxsize=1 << 16)
def _conjugate(predicate: tuple[Unit, ...], before: str) -> str:
    stem, first, *rest = predicate
    if stem.kind == "short copula":
        word = short_copula(before, first.form)
    else:
        word = attach(stem.form, first.form, stem.kind != "stem", first.kind == "long ending")
    for ending in rest:
        word = attach(word, ending.form, regular=True)
    return word
