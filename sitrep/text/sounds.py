"""How a word ends when a Korean reads it aloud: Hangul, Hanja, figures, units and Latin letters."""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from unicodedata import normalize

from sitrep.text.hangul import OPEN, final_of
from sitrep.text.word_lists import words

CLOSED = "ㄱ"
FINALS = frozenset((OPEN, "ㄹ", CLOSED))

_LOOKED_BACK = 200
_SILENT = " \t\n.,!?…'\"’”)]}>》〉」』】〕*"
_ASIDE = re.compile(r"(?<=\S)(?: *\([^()]*\)|\[[^][]*\]|【[^【】]*】|〔[^〔〕]*〕)$")
_ASIDE_OR_QUOTE = re.compile(r"(?<=\S) +\[([^][]*)\]$")
_UNIT = re.compile(r"(?<![A-Za-z\d.,-])-?[\d.,]*\d ?([A-Za-z]+)[23]?$")
_LATIN = re.compile(r"(\d?)([A-Za-z]+)$")
_ROMAN = re.compile(r"(?<![A-Za-z])(?:III|VII?|VIII)$")
_ONSET = "(?:s?[cpt][hr]?|s?[cp]l|[bfg][lr]?|[dkw][hr]?|s[hkmnw]?|[st]hr|[dt]w|kn|[hjlmnqrvxz])"
_CODA = (
    "(?:[lnrw]?(?:[cpst]h|[bdfgkmnptxz]|c[kt]?|s[kpt]?)|[lrvwh]|ll|rl|ss|ff|tt|m[bp]|[fpx]t|ght)"
)
# Letters that English could spell a word with, as against ICBM and MLRS.
_SAYABLE = re.compile(
    rf"{_ONSET}?[aeiouy]{{1,2}}(?:[^aeiouy]{{1,4}}[aeiouy]{{1,3}})*+(?:{_CODA}s?)?"
)
_SURELY_A_WORD = 4  # letters. GOP is spelled out, and CAP is not


def last_finals(text: str) -> frozenset[str]:
    """Those of FINALS that its last sound may have: one where it is known, all where it is not."""
    if "가" <= text[-1:] <= "힣":
        return _of(text[-1])
    return _read(normalize("NFKC", text[-_LOOKED_BACK:]))


@lru_cache(maxsize=1 << 12)
def _read(text: str) -> frozenset[str]:
    """An aside in brackets is not read. One that stands apart may be a quotation, which is."""
    while text:
        if aside := _ASIDE.search(text):
            text = text[: aside.start()]
        elif either := _ASIDE_OR_QUOTE.search(text):
            return _read(text[: either.start()]) | _read(either[1])
        elif text[-1] == "'" and re.search(r"°\s*[\d.]+'$", text):
            return _of(words("sounds")["signs"]["′"])
        elif text[-1] in _SILENT:
            text = text[:-1]
        else:
            return _word(text)
    return FINALS


def _word(text: str) -> frozenset[str]:
    table, last = words("sounds"), text[-1]
    if "가" <= last <= "힣":
        return _of(last)
    # A lone capital after a number may be a letter, as in 3M; L is for litres.
    unit = found[1] if (found := _UNIT.search(text)) else ""
    if unit.lower() in table["units"] and (unit == "L" or unit.islower() or unit[1:]):
        return _of(table["units"][unit.lower()])
    if last in "0123456789":
        return _of(table["digits"][int(last)])
    if _ROMAN.search(text):  # 삼 or 쓰리
        return FINALS
    if latin := _LATIN.search(text):
        return _latin(latin[2], is_code=bool(latin[1]))
    return _of(table["signs"].get(last) or _hanja(last))


def _latin(word: str, is_code: bool) -> frozenset[str]:
    table, lower = words("sounds"), word.lower()
    spelled = _of(table["letters"].get(lower[-1], "에"))
    is_capital = word[-2:].isupper()
    if len(word) < 3 or not re.search("[aeiouy]", lower) or (is_capital and not word.isupper()):
        return spelled
    if is_capital and (is_code or not _SAYABLE.fullmatch(lower)):
        return spelled
    ending = next(one for one in table["endings"] if re.search(f"(?:{one['pattern']})$", lower))
    said = _of(ending["sound"])
    return said | spelled if is_capital and len(word) < _SURELY_A_WORD else said


def _hanja(character: str) -> str:
    """A syllable that ends as its reading does, or "" for any other character."""
    codes, readings = _hanja_runs()
    code = character.encode("euc_kr", "ignore")
    at = bisect_right(codes, code)
    return readings[at - 1] if at and len(code) == 2 else ""


def _of(reading: str) -> frozenset[str]:
    if not reading:
        return FINALS
    final = final_of(reading)
    return frozenset((final if final in FINALS else CLOSED,))


@cache
def _hanja_runs() -> tuple[list[bytes], list[str]]:
    runs = words("sounds")["hanja"].split()
    return [run[0].encode("euc_kr") for run in runs], [run[1] for run in runs]
