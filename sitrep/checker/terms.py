"""Finds the words that pick a column: its header's, its measure's, and those of the lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sitrep.checker.lexicon import Usage
from sitrep.facts.expressions import Expression, Field, sum_of
from sitrep.facts.language import is_hangul, label, labelled, pattern
from sitrep.facts.roles import measures, read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.wording import WORD, is_stop_word, stem, words_in

# How much of a header a word gives: by measure, the part matched and the part's share.
Matches = Mapping[Expression, tuple[str, float]]

_HEADER_PART = re.compile(rf"\d+[가-힣]+|{WORD.pattern}(?: \d+\b)?")


@dataclass(slots=True)
class Term:
    """`manner` is `noun`, `verb` or `modifier` for a Korean word, and `english`. A `denied`
    word, as in 미집행 or 가동 불가, means something other than its column."""

    start: int
    end: int
    matches: Matches
    manner: str = "noun"


class _Headers:
    """Every piece of every header that a report may use for it."""

    def __init__(self, fields: tuple[str, ...]) -> None:
        self.korean: dict[str, dict[Expression, tuple[str, float]]] = defaultdict(dict)
        self.english: dict[str, dict[Expression, tuple[str, float]]] = defaultdict(dict)
        self.initials: dict[str, dict[Expression, tuple[str, float]]] = defaultdict(dict)
        self.measures: dict[int, dict[Expression, tuple[str, float]]] = defaultdict(dict)
        for name in fields:
            header, field = read_header(name), Field(name)
            words = _HEADER_PART.findall(header.words)
            parts = [word for word in words if not is_stop_word(word)]
            # The 총 of 총 병상 is no word for it, but without that the header is not given whole.
            letters = sum(len(w) for w in words if w in parts or pattern("total", "cues").match(w))
            capitals = [one for one in words if one not in parts and one.isupper() and one[1:]]
            capitals *= not name.isupper()
            for word in capitals:  # the AT of AT mines
                self.initials[word][field] = word, 1 / len(words)
            for part in parts:
                if is_hangul(part[-1]):
                    for piece in _pieces(part):
                        self.korean[piece][field] = piece, len(piece) / letters
                else:
                    word, _, number = part.partition(" ")
                    key = f"{stem(word)} {number}".strip()
                    self.english[key][field] = key, 1 / (len(parts) + len(capitals))
            initials = [part[0].upper() for part in parts if not is_hangul(part[-1])]
            for length in range(2, len(initials) + 1):
                self.initials["".join(initials[:length])][field] = "initials", length / len(parts)
            for index in header.measures:
                self.measures[index][field] = f"measure {index}", 0.4
        self.sides = _sides(fields)
        self.halves = dict(_halves(fields))
        self.openings = {piece[:2] for piece in self.korean}
        self.longest = max(map(len, self.korean), default=0)


def _sides(fields: tuple[str, ...]) -> dict[str, Matches]:
    """The headers that open with a word for each side, as 적손실 does, if both have some."""
    found: dict[str, dict[Expression, tuple[str, float]]] = defaultdict(dict)
    for name in fields:
        words = read_header(name).words.replace(" ", "")
        if side := pattern("side_opens").match(words):
            found[label(labelled("sides").match(side[0]))][Field(name)] = (
                "side",
                side.end() / len(words),
            )
    return dict(found) if len(found) == 2 else {}


def _halves(fields: tuple[str, ...]) -> Iterator[tuple[str, Expression]]:
    """The sum of each half of one run of numbered columns, such as 1분기 to 4분기."""
    runs = defaultdict(list)
    for name in fields:
        runs[re.sub(r"\d+", "0", name)].append(Field(name))
    found = [run for run in runs.values() if len(run) > 2]
    if len(found) == 1 and len(run := found[0]) % 2 == 0:
        middle = len(run) // 2
        yield from (("first_half", sum_of(run[:middle])), ("second_half", sum_of(run[middle:])))


def _pieces(part: str) -> Iterator[str]:
    yield part
    for start in range(len(part) if len(part) < 20 else 0):
        ends = range(start + 2, len(part) + 1)
        yield from (part[start:end] for end in ends if not part[start - 1 : start].isdigit())


_headers = lru_cache(maxsize=256)(_Headers)


def is_header_word(word: str, fields: tuple[str, ...]) -> bool:
    headers = _headers(fields)
    return word in headers.korean or stem(word) in headers.english


def find_terms(text: str, fields: tuple[str, ...], values: Sequence[Mention]) -> list[Term]:
    headers = _headers(fields)
    terms = [
        Term(*word.span(), {own: (name, 2.0)}, _manner(text, *word.span()))
        for name, own in headers.halves.items()
        for word in pattern(name).finditer(text)
    ]
    terms += _korean(text, headers) if headers.korean else ()
    terms += _english(text, headers, values) if headers.english else ()
    covered = {at for term in terms for at in range(term.start, term.end)}
    for word in labelled("sides").finditer(text) if headers.sides else ():
        is_word = not is_hangul(text[word.start() - 1 : word.start()] or " ") and is_hangul(
            word[0][0]
        )
        if (
            is_word
            and word.start() not in covered
            and text[word.end() : word.end() + 1] in " 의은이"
        ):
            terms.append(Term(*word.span(), headers.sides[label(word)]))
    for index, matches in headers.measures.items():
        for word in measures()[index][0].finditer(text):
            if word.start() not in covered:
                terms.append(Term(*word.span(), matches, _manner(text, *word.span())))
    return terms


def _korean(text: str, headers: _Headers) -> Iterator[Term]:
    reached = 0
    for run in re.finditer(r"\d*[가-힣]+", text):
        at, end = max(run.start(), reached), run.end()
        if stem(run[0]) in headers.korean and len(stem(run[0])) == 1 and at == run.start():
            yield Term(at, at + 1, headers.korean[run[0][0]])
        while at < end - 1:
            length = 1
            if text[at : at + 2] in headers.openings and not (
                text[at].isdigit() and at > run.start()
            ):
                lengths = range(min(headers.longest, end - at), 1, -1)
                length = next((n for n in lengths if text[at : at + n] in headers.korean), 1)
            is_denied = at == run.start() + 1 and pattern("un").match(text, at - 1)
            after = pattern("undone").match(text, at + length)
            if length > 1 and (is_denied or (after and after[0][-2:] not in headers.korean)):
                yield Term(at, at + length, {}, "denied")
            elif length > 1:
                # 정비 중, under the header 정비중
                is_ongoing = pattern("ongoing").match(text, at + length)
                piece = text[at : at + length]
                if is_ongoing and (joined := piece + is_ongoing[0].strip()) in headers.korean:
                    piece, length = joined, is_ongoing.end() - at
                yield Term(at, at + length, headers.korean[piece], _manner(text, at, at + length))
            reached = at = at + length


def _english(text: str, headers: _Headers, values: Sequence[Mention]) -> Iterator[Term]:
    ordinals = {value.end + 1: value for value in values if value.kind == "ordinal"}
    for word in WORD.finditer(text):
        start, end = word.span()
        if is_hangul(word[0][0]):
            continue
        key = stem(word[0])
        ordinal, numbered = ordinals.get(start), re.match(r" (\d+)\b", text[end : end + 6])
        if ordinal and (matches := headers.english.get(f"{key} {ordinal.number}")):
            yield Term(ordinal.start, end, matches, "english")
        elif numbered and (matches := headers.english.get(f"{key} {numbered[1]}")):
            yield Term(start, end + numbered.end(), matches, "english")
        elif key in headers.english:
            yield Term(start, end, headers.english[key], "english")
        elif word[0] in headers.initials:
            yield Term(start, end, headers.initials[word[0]], "english")
        elif "-" in word[0]:
            for part in re.finditer("[^-]+", word[0]):
                if matches := headers.english.get(stem(part[0])):
                    yield Term(start + part.start(), start + part.end(), matches, "english")


def _manner(text: str, start: int, end: int) -> str:
    if not is_hangul(text[end - 1]):
        return "english"
    if pattern("modifier").match(text, end):
        return "modifier"
    return "verb" if pattern("verb").match(text, end) else "noun"


def find_phrases(text: str, usage: Usage) -> Iterator[tuple[Term, Expression]]:
    """The lexicon's words, each with its measure or condition."""
    words = words_in(text) if usage.phrases else []
    for at, word in enumerate(words):
        for stems, expression in usage.phrases.get(word.stem, ()):
            own = words[at : at + len(stems)]
            if tuple(one.stem for one in own) == stems:
                last = own[-1]
                is_korean = is_hangul(last.stem[0]) and len(stems) == 1
                end = last.start + len(last.stem) if is_korean else last.end
                matches = {expression: (stems[0], 2.0)}
                yield Term(word.start, end, matches, _manner(text, word.start, end)), expression
                break
