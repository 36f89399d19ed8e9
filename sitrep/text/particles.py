"""Words that change with the sound beside them: Korean particles, and English "a" and "an"."""

import re

from sitrep.text.hangul import OPEN
from sitrep.text.sounds import last_finals

# Each is written "after a consonant/after a vowel".
PARTICLES = ("은/는", "이/가", "을/를", "과/와", "으로/로")


def _either(closed: str, open_: str) -> str:
    return f"({closed[0]}){open_}" if closed[1:] == open_ else f"{closed}({open_})"


_PARTICLE_OF = {
    form: particle
    for particle in PARTICLES
    for closed, open_ in [particle.split("/")]
    for form in (closed, open_, _either(closed, open_), f"{open_}({closed})")
}
_AT_START = re.compile(
    "|".join(re.escape(form) for form in _PARTICLE_OF if "(" in form)
    + r"|(?:[은는이가을를]|[과와](?=[의는도]?(?![가-힣]))"
    r"|으?로(?=(?:부터|서|써)?[의는도만]?(?![가-힣])))"
    r"(?:(?<=[과와로])|(?![가-힣]))"
)


def leading_particle(text: str) -> tuple[str, int] | None:
    """The particle that `text` starts with, as named in PARTICLES, and its length."""
    match = _AT_START.match(text)
    return (_PARTICLE_OF[match[0]], match.end()) if match else None


def agree(word: str, particle: str) -> str:
    """The form of `particle` that follows `word`, or 은(는) if its sound is unknown."""
    closed, open_ = particle.split("/")
    forms = {
        open_ if final == OPEN or (final == "ㄹ" and open_ == "로") else closed
        for final in last_finals(word)
    }
    return forms.pop() if len(forms) == 1 else _either(closed, open_)


def agreeing(word: str, rest: str) -> str:
    """`rest` with its leading particle, if it has one, as it follows `word`."""
    particle = leading_particle(rest)
    return agree(word, particle[0]) + rest[particle[1] :] if particle else rest


def with_article(text: str, word: str) -> str:
    """`text` with its closing "a" or "an", if it has one, as `word` wants it."""
    if not (article := re.search(r"(?<![^\s(])[Aa]n? $", text[-4:])) or not word.isascii():
        return text
    is_open = re.match(r"(?i)(?!one|eu|uni|use)[aeiou]|8|1[18](?:,\d{3})*(?![\d,])", word)
    return f"{text.removesuffix(article[0])}{article[0][0]}{'n' * bool(is_open)} "
