"""Cuts Korean and English text into sentences, by rule, so that no model changes the cuts."""

import re
from collections.abc import Iterator

_CLOSERS = r"[\"'”’」』)\]]*"
_END = re.compile(rf"[.!?。…]+{_CLOSERS}(?=\s)|(?<=[다요함음임됨])\.(?=[가-힣]{{2}})|\n")
# `2026. 3. 14.`, `3. 14.`, and the number or letter of an item at the start of a line.
_DATE = re.compile(
    r"(?<![\d.])(?:(?:\d{4}|['’]\d\d)\.\s?)?\d\d?\.\s\d\d?\.|\d{4}\.\s?\d\d?\.(?:\d\d?\.)?"
)
_ITEM = re.compile(r"(?m)^[ \t]*(?:\d\d?(?:\.\d\d?)*|[가나다라마바사아자차카타파하]|[a-z])[.)]")
_BULLET = re.compile(r"[ \t]*(?:[-*•·○□▪◦#>|]|\(?\d\d?[.)]\s|[가나다라마바사][.)]\s|[①-⑳])")
_SHORTENED = re.compile(
    r"(?<![A-Za-z])(?:[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|No|Lt|Col|Gen|Capt|Sgt|"
    r"Maj|Jr|Sr|Fig|vs|al|approx|Inc|Co)\.$"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    spans, start = [], 0
    for end in (*_ends(text), len(text)):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends(text: str) -> Iterator[int]:
    held = {at for rule in (_DATE, _ITEM) for m in rule.finditer(text) for at in range(*m.span())}
    for match in _END.finditer(text):
        start, end = match.span()
        before, after = text[max(0, start - 12) : end], text[end : end + 12]
        if match[0] == "\n":
            if not _is_wrapped(text[text.rfind("\n", 0, start) + 1 : start].rstrip(), after):
                yield end
        elif start not in held and not _SHORTENED.search(before) and not _goes_on(match[0], after):
            yield end


def _is_wrapped(line: str, after: str) -> bool:
    """A long line that stops mid-sentence was wrapped. A heading or an item of a list was not."""
    if len(line) < 35 or line.startswith("#") or _BULLET.match(after):
        return False
    return bool(after.partition("\n")[0].strip()) and line[-1] not in ":다함음임됨요"


def _goes_on(mark: str, after: str) -> bool:
    """A quotation inside a sentence: `"멈춰라." 라고 했다`."""
    return mark[-1] not in ".!?。…" and bool(re.match(r" +(?:이?라고|하고|[a-z])", after))
