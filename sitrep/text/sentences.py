"""Cuts Korean and English text into sentences, by rule, so that no model changes the cuts."""

import re
from collections.abc import Iterator
from itertools import pairwise

_CLOSERS = "\"'”’」』)]"
_MARKS = ".!?…。！？"
_END = re.compile(
    rf"(?<![{_MARKS}])[{_MARKS}]++[{re.escape(_CLOSERS)}]*+(?=\s|\Z)"
    # With the space left out: 관측함.2대대는
    r"|(?<=[가-힣][다요함음임됨까])[.!?](?=[가-힣\d]{2}|\d[가-힣])|。(?=\w)"
)
_LETTER = "[가나다라마바사아자차카타파하]"
# No mark inside these ends a sentence.
_HELD = re.compile(
    rf"^[ \t]*+(?:[-*•○□] )?(?:\d\d?(?:\.\d\d?){{0,4}}\.(?! ?\d\d?\.)"
    rf"|(?:{_LETTER}|[a-z]|[IVXⅠ-Ⅹ]{{1,4}})\.)"
    r"|(?<![\d.])(?:(?:19|20)\d\d|['’]\d\d)\. ?[01]?\d\.(?: ?[0-3]?\d\.(?!\d))?"
    r"|(?<![\d.])(?:0?[1-9]|1[0-2])\. [0-3]?\d\.(?!\d)"
    r"|\([^()\n]{1,200}(?=[^()\n]\))"
    r"|[\"“‘「『][^\"“”‘’「」『』\n]{1,300}[\"”’」』](?=[가-힣]| (?:이?라[고며는]|하고|하며))",
    re.MULTILINE,
)
_BULLET = re.compile(rf"[-*•·○●□■▪◦※#>|ㅇ①-⑳]|\(?(?:\d\d?|{_LETTER})[.)]\s")
_LATIN_BEFORE = re.compile(r"(?<![\w.°])[A-Za-z][A-Za-z.]*\Z")
_NEVER_LAST = re.compile(r"Mrs?|Ms|Dr|Prof|Mt|Lt|Col|Gen|Capt|Sgt|Maj|Adm|Cmdr|vs|cf|e\.g|i\.e")
_SELDOM_LAST = re.compile(
    r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|St|Jr|Sr|Inc|Co|Corp|Ltd|al|etc|approx|Bn|Div"
)
_BEFORE_NUMBER = re.compile(
    r"[Nn]o|[Ff]igs?|[Vv]ol|Eq|pp?|ca|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
)
_OPENER = re.compile(
    r"\s+(?:The|Th(?:is|at|ese|ey|ere|en)|It|Its|We|He|She|I|An?|In|On|At|But|However)[ ,]"
)
_WRAPPED_FROM = 45  # columns; a Hangul syllable takes two


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    marks = list(_closing_marks(text))
    spans = []
    for start, end in pairwise(sorted({0, *marks, *_line_ends(text, marks), len(text)})):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _closing_marks(text: str) -> Iterator[int]:
    held = (match.span() for match in _HELD.finditer(text))
    first = last = 0
    for match in _END.finditer(text):
        start, end = match.span()
        while last <= start:
            first, last = next(held, (len(text), len(text)))
        if start < first and not _goes_on(
            text[max(0, start - 12) : start], match[0], text[end : end + 12]
        ):
            yield end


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
