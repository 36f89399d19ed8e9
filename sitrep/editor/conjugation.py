"""Joins a Korean stem and an ending: 돕 and 었 make 도왔.

An ending is written as it stands after a dark, closed stem such as 먹: 었, 으며, 음, 습니다, 는다.
Kiwi's own `join` is not used, because it writes 하으나 and 짓었.
"""

import re

from sitrep.text.hangul import OPEN, final_of, respelled, vowel_of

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
    final = final_of(stem)
    irregular = not regular and bool(
        _IRREGULAR.search(stem) or (final == "ㅂ" and not _REGULAR_BIEUP.search(stem))
    )
    first = respelled(ending[0], final=OPEN)
    if first == "어":
        return _before_eo(stem, final_of(ending[0]), irregular, long) + ending[1:]
    if first == "으":
        return _before_eu(stem, ending, irregular)
    if final in (OPEN, "ㄹ") and ending.startswith(("습", "는다")):
        return respelled(stem, final=final_of(ending[0])) + ending[1:]
    return (
        respelled(stem, final=OPEN) if final == "ㄹ" and ending[0] in "는느네" else stem
    ) + ending


def short_copula(before: str, ending: str) -> str:
    """The copula with its ending. After a vowel it shrinks: 의사다, 의사였다."""
    full = attach("이", ending)
    if not is_syllable(before[-1:]) or final_of(before) != OPEN or full[0] != "이":
        return full
    return respelled("여", final=final_of(full[1])) + full[2:] if full[1] in "어었" else full[1:]


def _before_eu(stem: str, ending: str, irregular: bool) -> str:
    final, added, rest = final_of(stem), final_of(ending[0]), ending[1:]
    if irregular and final in "ㄷㅅ":
        return respelled(stem, final="ㄹ" if final == "ㄷ" else OPEN) + ending
    if irregular:
        stem = respelled(stem, final=OPEN) + ("우" if final == "ㅂ" else "")
    elif final == "ㄹ":
        if added == "ㅁ":
            return respelled(stem, final="ㄻ") + rest
        if added == OPEN and not rest.startswith(("니", "나", "냐", "시", "세")):
            return stem + rest
    elif final != OPEN:
        return stem + ending
    return respelled(stem, final=added) + rest


def _before_eo(stem: str, added: str, irregular: bool, long: bool) -> str:
    """The stem with 어, closed by `added`."""
    vowel, final = vowel_of(stem), final_of(stem)
    apart = respelled("아" if vowel in "ㅏㅑㅗ" and final != "ㅆ" else "어", final=added)
    if irregular and final == "ㅂ":
        return respelled(stem, final=OPEN) + respelled(
            "와" if stem[-1] in "돕곱" else "워", final=added
        )
    if irregular and final == "ㅎ":
        return respelled(stem, {"ㅑ": "ㅒ", "ㅕ": "ㅖ"}.get(vowel, "ㅐ"), added)
    if irregular:
        return respelled(stem, final="ㄹ" if final == "ㄷ" else OPEN) + apart
    if final != OPEN or _NEVER_CONTRACTS.match(stem):
        return stem + apart
    if stem[-1] == "하":
        return stem + respelled("여", final=added) if long else respelled(stem, "ㅐ", added)
    if vowel == "ㅡ":
        return _without_eu(stem, added)
    if vowel not in _CONTRACTED or (long and vowel in "ㅗㅜㅚ" and stem[-1] not in "오우"):
        return stem + apart
    return respelled(stem, _CONTRACTED[vowel], added)


def _without_eu(stem: str, added: str) -> str:
    if stem.endswith(("이르", "푸르")):
        return stem + respelled("러", final=added)
    before = stem[:-1]
    last = respelled(stem[-1], "ㅏ" if before and vowel_of(before) in "ㅏㅗ" else "ㅓ", added)
    doubles = before and stem[-1] == "르" and not _DROPS_EU.search(stem)
    return (respelled(before, final="ㄹ") if doubles else before) + last
