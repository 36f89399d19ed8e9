"""What a sentence says, roughly: its content words, its numbers, and whether it denies them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

from sitrep.retriever.terms import terms
from sitrep.text.analyser import Analyser

_YES_OR_NO = re.compile(r"(?i)^(?:(yes|네|예)|no|아니[요오])[,.!] ?|^(?:(네)|아니[요오]) ")
_NEGATION = re.compile(
    r"(?i)\b(?:not|no(?!\.)|never|cannot|none|neither|without)\b|n['’]t\b"
    r"|않|없|못[ 하한했합해함]|아[니닌닙님]|(?<!\S)안 "
)
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_SPELLED = {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열",
        "하나 둘 셋 넷",
    )
    for value, word in enumerate(words.split(), 1)
}
_CONTENT = ("noun", "name", "verb", "adjective")
_EMPTY = {"것", "수", "등", "하", "되", "있", "없", "않", "not", "no", "t", "can", "whom", "mani"}


@dataclass(frozen=True)
class Facts:
    """`words` has the `numbers` too, each in one spelling. `says` is a leading yes or no."""

    words: frozenset[str]
    numbers: frozenset[str]
    negated: bool
    says: bool | None


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def facts_of(text: str, analyser: Analyser) -> Facts:
    opening = _YES_OR_NO.match(text)
    text = normalize("NFKC", text[opening.end() :] if opening else text)
    numbers = {f"{Decimal(n.replace(',', '')).normalize():f}" for n in _NUMBER.findall(text)}
    words: set[str] = set()
    for word in re.findall("[a-z]+", text.casefold()):
        words.update([word] if word in _SPELLED else terms(word))
    numbers.update(_SPELLED[word] for word in words & _SPELLED.keys())
    words -= _SPELLED.keys()
    for part in analyser.analyse([text])[0] if re.search("[가-힣]", text) else ():
        for morpheme in part.morphemes:
            if morpheme.category in ("number", "modifier") and morpheme.form in _SPELLED:
                numbers.add(_SPELLED[morpheme.form])
            elif morpheme.category in _CONTENT and not morpheme.form.isascii():
                words.add(morpheme.form)
    says = any(opening.groups()) if opening else None
    return Facts(frozenset(words - _EMPTY | numbers), frozenset(numbers), is_negated(text), says)
