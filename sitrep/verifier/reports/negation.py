"""Edits that turn a Korean or English sentence into its opposite."""

import re
from collections.abc import Iterator

_END = r"(?=[.!]?$)"
_NEGATIVE = (
    (r"하지 (?:않|못했|못하였|않았)음|하지 못함", ("함",)),
    (r"되지 (?:않|않았)음", ("됨",)),
    (r"하지 (?:않았|못했|못하였)(?=다|습)", ("했",)),
    (r"되지 않았(?=다|습)", ("되었",)),
    (r"없(?=[음다었습])", ("있",)),
    (r"(?i)\bnot |\bnon[- ]|(?<=is)n['’]t|(?<=are)n['’]t", ("",)),
)
_POSITIVE = (
    (rf"함{_END}", ("하지 않음", "하지 못함", "하지 않았음")),
    (rf"됨{_END}", ("되지 않음", "되지 않았음")),
    (rf"임{_END}", ("이 아님", "이지 않음")),
    (rf"옴{_END}", ("오지 않음",)),
    (rf"(?<![있었았했였])음{_END}", ("지 않음",)),
    (r"(?:했|하였)(?=음|다|습니다)", ("하지 않았", "하지 못했")),
    (r"(?:됐|되었)(?=음|다|습니다)", ("되지 않았",)),
    (rf"한다{_END}", ("하지 않는다",)),
    (rf"된다{_END}", ("되지 않는다",)),
    (rf"이다{_END}", ("이 아니다",)),
    (rf"입니다{_END}", ("이 아닙니다",)),
    (r"(?<!고 )있(?=[음다었습])", ("없",)),
    (r"(?<=고 )있(?=[음다습])", ("있지 않",)),
    (r"[하되](?=는 )", (r"\g<0>지 않",)),
    (r"\b(?:is|are|was|were)\b(?! not\b| non\b)", (r"\g<0> not", r"\g<0>n't")),
    (r"\bhas\b(?! no)", ("does not have", "doesn't have")),
    (r"\b(serve|offer|provide|sell|report|move|remain)s\b", (r"does not \1", r"never \1s")),
    (r"(?<!not )\b(?:near|located|serving|observed|detected|moving)\b", (r"not \g<0>",)),
    (r"(?<=\ba )\w+[- ]friendly", (r"non \g<0>", r"non-\g<0>", r"not \g<0>")),
)
_RULES = [(re.compile(pattern), forms) for pattern, forms in _NEGATIVE + _POSITIVE]
_NEGATED = re.compile(r"(?:않|없|못|아니|아님)\S*$")


def negations(sentence: str) -> Iterator[tuple[int, int, str]]:
    """Each `(start, end, replacement)` that adds or removes one negation."""
    for number, (pattern, forms) in enumerate(_RULES):
        for match in pattern.finditer(sentence):
            doubled = number >= len(_NEGATIVE) and _NEGATED.search(sentence[: match.end()])
            for form in () if doubled else forms:
                yield *match.span(), match.expand(form)
