"""Words that change with the sound beside them: Korean particles, and English "a" and "an"."""

import re

from sitrep.text.hangul import OPEN, final_of

# Each is written "after a consonant/after a vowel".
PARTICLES = ("은/는", "이/가", "을/를", "과/와", "으로/로")

_PARTICLE_OF = {form: particle for particle in PARTICLES for form in particle.split("/")}
_AT_START = re.compile(
    r"(?:[은는이가을를]|[과와](?=[의는도]?(?![가-힣]))"
    r"|으?로(?=(?:부터|서|써)?[의는도만]?(?![가-힣])))"
    r"(?:(?<=[과와로])|(?![가-힣]))"
)
_DIGITS = "영일이삼사오육칠팔구"
_LETTERS = {"l": "엘", "m": "엠", "n": "엔", "r": "알"}  # the others end in a vowel
_UNITS = {
    "m": "터", "km": "터", "cm": "터", "mm": "터", "l": "터", "nm": "일", "kg": "램", "g": "램",
    "t": "톤", "kt": "트", "kn": "트", "ft": "트", "㎏": "램",
}  # fmt: skip


def leading_particle(text: str) -> tuple[str, int] | None:
    """The particle that `text` starts with, as named in PARTICLES, and its length."""
    match = _AT_START.match(text)
    return (_PARTICLE_OF[match[0]], match.end()) if match else None


def agree(word: str, particle: str) -> str:
    """The form of `particle` that follows `word`."""
    closed, open_ = particle.split("/")
    final = final_of(_last_syllable(word))
    return open_ if final == OPEN or (final == "ㄹ" and open_ == "로") else closed


def with_article(text: str, word: str) -> str:
    """`text` with its closing "a" or "an", if it has one, as `word` wants it."""
    if not (article := re.search(r"(?<![^\s(])[Aa]n? $", text[-4:])) or not word.isascii():
        return text
    is_open = re.match(r"(?i)(?!one|eu|uni|use)[aeiou]|8|1[18](?:,\d{3})*(?![\d,])", word)
    return f"{text.removesuffix(article[0])}{article[0][0]}{'n' * bool(is_open)} "


def _last_syllable(word: str) -> str:
    """A Hangul syllable that ends as `word` does when it is read aloud."""
    # A particle agrees with the word before a parenthesis, and skips closing marks.
    word = re.sub(r"(?<=\S)\s*\([^()]*\)$", "", word).rstrip(" .,!?'\"’”)]}>」』")
    last = word[-1:]
    if "가" <= last <= "힣":
        return last
    if last.isascii() and last.isdigit():
        return _DIGITS[int(last)]  # 십, 백, 천 and 만 are closed, as 영 is
    if (unit := re.search(r"\d ?([a-z㎏]+)$", word)) and unit[1] in _UNITS:
        return _UNITS[unit[1]]
    if re.search(r"(?<![A-Za-z\d-])\d+ ?L$", word):  # litres, but not the L of UAV-8L
        return _UNITS["l"]
    latin = re.search(r"[A-Za-z]+$", word)
    if not latin:
        return "가"
    if latin[0].isupper() or len(latin[0]) < 3:
        return _LETTERS.get(last.lower(), "가")
    if re.search(r"le?$", latin[0]):
        return "엘"
    return "엔" if re.search(r"([mn]e?|ng|ck|[^aeiou][aeiou][ckpt])$", latin[0]) else "가"
