"""Cuts Korean and English text into sentences, by rule, so that no model changes the cuts."""

import re
from collections.abc import Iterator
from heapq import merge
from itertools import pairwise

from sitrep.text.hangul import final_of
from sitrep.text.word_lists import words


def _any(table: str, key: str) -> str:
    return f"(?:{'|'.join(words('sentences')[table][key].split())})"


_CLOSERS = "\"'”’」』)]"
_MARKS = ".!?…。！？"
_LETTERS = "가나다라마바사아자차카타파하"
_LETTER = f"[{_LETTERS}]"
# What belongs to the sentence before it, though it follows the mark: 파괴되었다.[1]
_NOTE = r"(?:\[[^][\n]{1,20}\]|(?<=[가-힣].)\([^()\n]{1,60}\)|[¹²³⁴⁵⁶⁷⁸⁹⁰])"
_END = re.compile(
    rf"(?<![{_MARKS}])[{_MARKS}]++[{re.escape(_CLOSERS)}]*+(?:(?<!\d.){_NOTE}{{1,9}}+)?(?=\s|\Z)"
    r"|。(?=\w)"
    # With the space left out: 관측함.2대대는
    r"|(?<=[가-힣])(?P<tight>[.!?])(?:\[\d{1,3}\]){0,9}+"
    r"(?=[가-힣\d]{2}|\d[가-힣]|[가-힣] |[A-Z][A-Z\d-]|[(“‘「『○※])"
)
_BEFORE_TIGHT = re.compile(
    rf"(?:[가-힣\d] ?{_any('staff', 'last_syllables')}|{_any('staff', 'verbs')})\Z"
)
# With the full stop left out: 관측함 2대대는
_UNMARKED = re.compile(
    rf"(?<=[음함임됨람님킴])(?:[ \t]++(?!{_any('staff', 'goes_on')}(?!\w))(?=[\w○※-])|(?=\d))"
    rf"|(?<=[가-힣][다요])[ \t]++(?!{_any('plain', 'goes_on')}(?!\w))(?=\w)"
)
_BEFORE_OPEN = re.compile(
    rf"(?:{_any('staff', 'verbs')}함|{_any('staff', 'endings')}"
    rf"|(?:{_any('staff', 'before_copula')}|\d[가-힣]{{0,2}}|\d[A-Za-z%]+|\))임"
    rf"|{_any('plain', 'endings')})\Z"
)
_SHIP = re.compile(rf"(?<![을를] ){_any('staff', 'ships')}함\Z")
# No mark inside these ends a sentence.
_HELD = re.compile(
    rf"^[ \t]*+(?:[-*•○□] )?(?:\d\d?(?:\.\d\d?){{0,4}}\.(?! ?\d\d?\.)"
    rf"|(?:{_LETTER}|[a-z]|[IVXⅠ-Ⅹ]{{1,4}})\.)"
    r"|(?<![\d.])(?:(?:19|20)\d\d|['’]\d\d)\. ?[01]?\d\.(?: ?[0-3]?\d\.(?!\d))?"
    r"|(?<![\d.])\d\d\. ?(?:0?[1-9]|1[0-2])\. ?[0-3]?\d\.(?!\d)"
    r"|(?<![\d.])(?:0?[1-9]|1[0-2])\. [0-3]?\d\.(?!\d)"
    r"|(?<![\d.])(?:0?[1-9]|1[0-2])\.[0-3]?\d\.(?= ?[(~]| \d\d(?::|시|\d\d))"
    rf"|(?<=[가-힣][.!?] )(?:\d\d?|{_LETTER})\.(?= \S)"
    r"|\([^()\n]{1,200}(?=[^()\n]\))"
    r"|(?:(?:[“‘「『]|(?<![^\s(:,])\")[^\"“”‘’「」『』\n]{1,300}[\"”’」』]"
    r"|(?<![^\s(:,])'(?!\d\d\.|\s)[^'\n]{1,300}(?<![\s(])')"
    r"(?=[가-힣]| (?:이?라[고며는]|하고|하며))",
    re.MULTILINE,
)
_ITEM = re.compile(rf"(?<!\S)(\d\d?|{_LETTER})\.(?= [^\s\d]| \d+[^\d.])|\n")
_BULLET = re.compile(rf"[-*•·○●□■▪◦※#>|ㅇ①-⑳]|\(?(?:\d\d?|{_LETTER})[.)]\s")
_LATIN_BEFORE = re.compile(r"(?<![\w.°])[A-Za-z][A-Za-z.]*\Z")
_NEVER_LAST, _SELDOM_LAST, _BEFORE_NUMBER = (
    re.compile(_any("abbreviations", key)) for key in ("never_last", "seldom_last", "before_number")
)
_OPENER = re.compile(rf"\s+{_any('abbreviations', 'openers')}[ ,]")
_NEAR = 12  # characters that a rule reads on each side of a mark
_WRAPPED_FROM = 45  # columns; a Hangul syllable takes two

Span = tuple[int, int]


def sentence_spans(text: str) -> list[Span]:
    """The start and end of each sentence, without the white space around it."""
    items = sorted(_items(text))
    held = list(merge((match.span() for match in _HELD.finditer(text)), items))
    marks = list(_outside(held, _closing_marks(text)))
    cuts = {*marks, *_outside(held, _unmarked_ends(text)), *(start for start, _ in items)}
    spans = []
    for start, end in pairwise(sorted({0, *cuts, *_line_ends(text, marks), len(text)})):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _outside(held: list[Span], ends: Iterator[Span]) -> Iterator[int]:
    at = 0
    for start, end in ends:
        while at < len(held) and held[at][1] <= start:
            at += 1
        if at == len(held) or start < held[at][0]:
            yield end


def _closing_marks(text: str) -> Iterator[Span]:
    for match in _END.finditer(text):
        start, end = match.span()
        before = text[max(0, start - _NEAR) : start]
        if match["tight"] and not _BEFORE_TIGHT.search(before):
            continue
        if not _goes_on(before, match[0], text[end : end + _NEAR]):
            yield start, end


def _unmarked_ends(text: str) -> Iterator[Span]:
    for match in _UNMARKED.finditer(text):
        end = match.start()
        before = text[max(0, end - _NEAR) : end]
        is_past = before[-1] in "음다" and final_of(" " + before[:-1]) == "ㅆ"
        if (is_past or _BEFORE_OPEN.search(before)) and not _SHIP.search(before):
            yield end, end


def _items(text: str) -> Iterator[Span]:
    """The numbers of a list that runs along a line: 조치: 1. 경계 강화 2. 탄약 보급."""
    runs: dict[bool, list[Span]] = {False: [], True: []}
    for match in _ITEM.finditer(text):
        if not (name := match[1]):
            runs = {False: [], True: []}
            continue
        number = int(name) if name.isdigit() else _LETTERS.index(name) + 1
        run, before = runs[name.isdigit()], text[max(0, match.start() - 2) : match.start()]
        if number == 1:
            # In English, "It was 1. Then it was 2. So" is no list.
            opens = not re.match("[A-Za-z,] ", before)
            run[:] = [match.span()] * opens
        elif run and number == len(run) + 1:
            run.append(match.span())
            yield from run[-2 if number == 2 else -1 :]


def _goes_on(before: str, mark: str, after: str) -> bool:
    following = after.lstrip()[:1]
    if not following:
        return False
    if mark[-1] in _CLOSERS or mark[-1] == "…" or mark.endswith(".."):
        return following.islower() or bool(re.match(r" +(?:이?라[고며는]|하고 |하며 )", after))
    if mark != "." or not (word := _LATIN_BEFORE.search(before)):
        return False
    if _SELDOM_LAST.fullmatch(word[0]):
        return not _OPENER.match(after)
    return bool(
        _NEVER_LAST.fullmatch(word[0])
        or (following.isdigit() and _BEFORE_NUMBER.fullmatch(word[0]))
    )


def _line_ends(text: str, marks: list[int]) -> Iterator[int]:
    """A line ends a sentence unless it was wrapped, which shows in a full stop further down."""
    ends = [match.start() for match in re.finditer(r"\r\n?|[\n\u2028\u2029]|\Z", text)]
    below, stop_ahead, unseen = "", False, len(marks)
    for start, end in reversed(list(pairwise([0, *ends]))):
        line = text[start:end].strip()
        if not (stop_ahead and _is_wrapped(line, below)):
            stop_ahead = False
            yield end
        while unseen and marks[unseen - 1] > start:
            stop_ahead, unseen = True, unseen - 1
        below = line


def _is_wrapped(line: str, below: str) -> bool:
    if not line or line[0] in "#|" or line[-1] in ":다함음임됨요" or _BULLET.match(below):
        return False
    width = (len(line) + len(line.encode(errors="replace"))) // 2
    return width >= _WRAPPED_FROM or line[-1] == "," or below[0].islower()
