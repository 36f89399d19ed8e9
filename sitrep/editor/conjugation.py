"""Joins a Korean stem and an ending: 돕 and 었 make 도왔.

An ending is written as it stands after a dark, closed stem such as 먹: 었, 으며, 음, 습니다, 는다.
Kiwi's own `join` is not used, because it writes 하으나 and 짓었.
"""

import re

_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
_OPEN = " "
_CONTRACTED = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅚ": "ㅙ", "ㅣ": "ㅕ"} | {v: v for v in "ㅏㅓㅐㅔㅕ"}

_REGULAR_BIEUP = re.compile("(?:[입잡씹좁접뽑업집꼽]|수줍)$")
_IRREGULAR = re.compile("(?:[듣걷묻싣붇컫짓낫잇붓긋젓]|깨닫|.[렇랗갛겋얗옇떻맣멓])$")
_DROPS_EU = re.compile("(?:따|치|들|다다|우러)르$")
_NEVER_CONTRACTS = re.compile("^(?:아니|[기비이피시미])$")

_SPELLINGS = (
    ("[ᆫㄴ]다", "는다"), ("[ᆸㅂ]시", "읍시"), ("[ᆫㄴ]", "은"), ("[ᆯㄹ]", "을"), ("[ᆷㅁ]", "음"),
    ("[ᆸㅂ]", "습"), ("[았였ᆻㅆ]", "었"), ("[아여]", "어"), ("(?=[며면니나므러려시])", "으"),
)  # fmt: skip


def canonical(ending: str) -> str:
    """The one way to write an ending that analysers give as ㅁ or 음, 았 or 였."""
    for pattern, start in _SPELLINGS:
        if match := re.match(pattern, ending):
            return start + ending[match.end() :]
    return ending


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def attach(stem: str, ending: str, regular: bool = False, long: bool = False) -> str:
    """`regular` tells 걷어 from 걸어. `long` prefers 하였 and 되었 to 했 and 됐."""
    final = _final(stem)
    irregular = not regular and bool(
        _IRREGULAR.search(stem) or (final == "ㅂ" and not _REGULAR_BIEUP.search(stem))
    )
    first = _with(ending[0], final=_OPEN)
    if first == "어":
        return _before_eo(stem, _final(ending[0]), irregular, long) + ending[1:]
    if first == "으":
        return _before_eu(stem, ending, irregular)
    if final in (_OPEN, "ㄹ") and ending.startswith(("습", "는다")):
        return _with(stem, final=_final(ending[0])) + ending[1:]
    return (_with(stem, final=_OPEN) if final == "ㄹ" and ending[0] in "는느네" else stem) + ending


def short_copula(before: str, ending: str) -> str:
    """The copula with its ending. After a vowel it shrinks: 의사다, 의사였다."""
    full = attach("이", ending)
    if not is_syllable(before[-1:]) or _final(before) != _OPEN or full[0] != "이":
        return full
    return _with("여", final=_final(full[1])) + full[2:] if full[1] in "어었" else full[1:]


def _before_eu(stem: str, ending: str, irregular: bool) -> str:
    final, added, rest = _final(stem), _final(ending[0]), ending[1:]
    if irregular and final in "ㄷㅅ":
        return _with(stem, final="ㄹ" if final == "ㄷ" else _OPEN) + ending
    if irregular:
        stem = _with(stem, final=_OPEN) + ("우" if final == "ㅂ" else "")
    elif final == "ㄹ":
        if added == "ㅁ":
            return _with(stem, final="ㄻ") + rest
        if added == _OPEN and not rest.startswith(("니", "나", "냐", "시", "세")):
            return stem + rest
    elif final != _OPEN:
        return stem + ending
    return _with(stem, final=added) + rest


def _before_eo(stem: str, added: str, irregular: bool, long: bool) -> str:
    """The stem with 어, closed by `added`."""
    vowel, final = _vowel(stem), _final(stem)
    apart = _with("아" if vowel in "ㅏㅑㅗ" and final != "ㅆ" else "어", final=added)
    if irregular and final == "ㅂ":
        return _with(stem, final=_OPEN) + _with("와" if stem[-1] in "돕곱" else "워", final=added)
    if irregular and final == "ㅎ":
        return _with(stem, {"ㅑ": "ㅒ", "ㅕ": "ㅖ"}.get(vowel, "ㅐ"), added)
    if irregular:
        return _with(stem, final="ㄹ" if final == "ㄷ" else _OPEN) + apart
    if final != _OPEN or _NEVER_CONTRACTS.match(stem):
        return stem + apart
    if stem[-1] == "하":
        return stem + _with("여", final=added) if long else _with(stem, "ㅐ", added)
    if vowel == "ㅡ":
        return _without_eu(stem, added)
    if vowel not in _CONTRACTED or (long and vowel in "ㅗㅜㅚ" and stem[-1] not in "오우"):
        return stem + apart
    return _with(stem, _CONTRACTED[vowel], added)


def _without_eu(stem: str, added: str) -> str:
    if stem.endswith(("이르", "푸르")):
        return stem + _with("러", final=added)
    before = stem[:-1]
    last = _with(stem[-1], "ㅏ" if before and _vowel(before) in "ㅏㅗ" else "ㅓ", added)
    doubles = before and stem[-1] == "르" and not _DROPS_EU.search(stem)
    return (_with(before, final="ㄹ") if doubles else before) + last


def _vowel(word: str) -> str:
    return _VOWELS[(ord(word[-1]) - ord("가")) // 28 % 21]


def _final(word: str) -> str:
    return _FINALS[(ord(word[-1]) - ord("가")) % 28]


def _with(word: str, vowel: str = "", final: str = "") -> str:
    """The word with another vowel or final in its last syllable."""
    lead = (ord(word[-1]) - ord("가")) // (21 * 28)
    rest = _VOWELS.index(vowel or _vowel(word)) * 28 + _FINALS.index(final or _final(word))
    return word[:-1] + chr(ord("가") + lead * 21 * 28 + rest)
