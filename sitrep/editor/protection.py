"""What no edit may change: numbers, times, identifiers, directions and negation.

The check reads the two texts alone, so it holds whatever the model and the analyser do.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise, takewhile
from unicodedata import normalize

from sitrep.editor.request import SHORTENING
from sitrep.text.sentences import split_sentences

_CODE = r"[-+−±<>≤≥~$₩]?(?:[A-Za-z]++[-./:]?){0,4}\d(?:[A-Za-z\d]|[-./:~](?=[A-Za-z\d])|,(?=\d))*"
# A counter runs until a syllable that could open a particle or the copula.
_PARTICLE = "은는이가을를과와으로에의임였입까"
_COUNTER = (
    rf"(?:[%°′″㎞㎏℃]|(?![{_PARTICLE}]|인\s)[가-힣](?:(?![{_PARTICLE}인도만부고다며])[가-힣])*)"
)
_UNIT = (
    r"(?:(?:k?m|[cmn]m|kg|kt|ft|mph|[ap]\.?m|percent|[mb]illion|thousand|miles?|feet)(?![a-z])"
    r"|%|(?:킬로|센티)?미터|노트|피트|해리|마일|시간|이상|이하|미만|초과"
    rf"|[대척명문발기개시분초도](?=[{_PARTICLE}]|\b))"
)
_NUMBER = rf"{_CODE}{_COUNTER}?"
_VALUE = re.compile(
    rf"(?<![A-Za-z\d])(?:(?:[북남]위|[동서]경|오전|오후) ?)?{_NUMBER}"
    rf"(?:(?<=[년월시분]) \d+[월일분초])*(?: {_UNIT})?"
    rf"|\b(?:열|스물|서른|마흔)?(?:[한두세네열]|다섯|여섯|일곱|여덟|아홉|스무) {_UNIT}"
    r"|\b(?:오전|오후|정오|자정|어제|오늘|내일|[금전익명작]일|[월화수목금토일]요일)"
    r"|\b(?:[북남][동서]?|[동서][북남]?)(?=쪽|방|[진상하]\b| 방향)"
    r"|\b(?i:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand"
    r"|(?:north|south)(?:east|west)?|east|west|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
    r"|\b(?:January|February|March|April|June|July|August|(?:Septem|Octo|Novem|Decem)ber)\b"
)
_NEGATION = re.compile(
    r"않|없|못|아[니닌님닙닐]|\b안(?=\s|[되된됨될돼됐됩함해했])"
    r"|(?<=지) ?(?:말[고라것아\s]|마[라\s.])"
    r"|불가|불능|불명|금지|\b미(?=상|정\b|확|식별|발견|탐지|관측|실시|완|도착|보고|수신)"
    r"|(?i:\b(?:no|not|never|none|neither|nor|nobody|nothing|without|cannot)\b|n['’]t\b)"
)
_WORD = re.compile(r"\w+")
_NEGATING = ("미", "불", "부", "무", "비", "un", "non", "in", "dis")


def violation(source: str, text: str, task: str) -> str | None:
    """What the change from `source` to `text` does that it must not, or None."""
    source, text = normalize("NFC", source), normalize("NFC", text)
    old, new = _values(source), _values(text)
    if old != new:
        if added := Counter(new) - Counter(old):
            return f"change or add {next(iter(added))}"
        if task != SHORTENING and (lost := _lost(source, old, new)):
            return f"drop {lost}"
        if not any(_in_order(new, _values(one)) for one in _orders(source)):
            return "reorder values"
    return "change a negation" if _negates(source, text) else None


@lru_cache(maxsize=64)
def _values(text: str) -> tuple[str, ...]:
    return tuple(value.lower() if value.isalpha() else value for value in _VALUE.findall(text))


def _lost(source: str, old: tuple[str, ...], new: tuple[str, ...]) -> str | None:
    """Two sentences may share their subject, and an identifier need not be said twice."""
    missing = Counter(old) - Counter(new)
    if not missing:
        return None
    repeats: Counter[str] = Counter()
    sentences = [sentence.split() for sentence in split_sentences(source)]
    for first, second in pairwise(sentences):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        repeats.update(_values(" ".join(word for word, _ in shared)))
    for value in missing - repeats:
        if value not in new or not re.match(r"[A-Za-z].*\d", value):
            return value
    return None


def _orders(source: str) -> list[str]:
    """The text, and with its two sentences swapped."""
    sentences = split_sentences(source)
    return [source, " ".join(sentences[::-1])] if len(sentences) == 2 else [source]


def _in_order(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    rest = iter(whole)
    return all(value in rest for value in part)


def _negates(source: str, text: str) -> bool:
    if len(_NEGATION.findall(source)) != len(_NEGATION.findall(text)):
        return True
    old, new = set(_WORD.findall(source.lower())), set(_WORD.findall(text.lower()))
    return any(
        longer.startswith(prefix + shorter[:2]) and longer.startswith(prefix + shorter[:-1])
        for one, other in ((old - new, new - old), (new - old, old - new))
        for longer in one
        for shorter in other
        if len(shorter) > 1
        for prefix in _NEGATING
    )
