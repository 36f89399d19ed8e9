"""Which column, or sum of columns, a number or a word speaks of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.lexicon import Sense
from sitrep.checker.terms import Term
from sitrep.facts.data import dimension
from sitrep.facts.expressions import Expression, Field, fields_in, names_in
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.syntax import parse
from sitrep.facts.wording import WORD, is_stop_word, stem

_WORD_BEFORE = re.compile(r"([가-힣]+):? ?$")
_WORD_AFTER = re.compile(r"[ -]([A-Za-z][A-Za-z-]*)")
_NEARBY_WORDS = 8


class Pair(NamedTuple):
    """Two numbers joined as in 3-1 or 4 of 6."""

    left: Mention
    right: Mention
    joint: str


def pair_of(passage: Passage, clause: Clause, number: Mention) -> Pair | None:
    numbers, text = clause.numbers, passage.text
    at = next(index for index, one in enumerate(numbers) if one is number)
    for left, right in zip(
        numbers[max(0, at - 1) : at + 1], numbers[max(1, at) : at + 2], strict=False
    ):
        joint = text[left.reach : right.lead]
        if not (left.unit or left.counter) and pattern("pair").fullmatch(joint):
            is_worded = any(map(str.isalpha, joint))
            return Pair(
                left, right, "of" if is_worded else "(" if text[left.lead - 1] == "(" else "-"
            )
    return None


def listed_with(passage: Passage, clause: Clause, number: Mention) -> list[Mention]:
    """The numbers that share this one's words: 각각 12명, 25명 or 120명이 아니라 110명."""
    joint = pattern("and" if clause.cue("each") else "instead")
    return run_of(passage, clause, number, joint.fullmatch)


def run_of(
    passage: Passage, clause: Clause, number: Mention, joins: Callable[[str, int, int], object]
) -> list[Mention]:
    """The number with its neighbours. `joins` takes the text, and the stretch between two."""
    runs = [clause.numbers[:1]]
    for left, right in pairwise(clause.numbers):
        if joins(passage.text, left.reach, right.lead):
            runs[-1].append(right)
        else:
            runs.append([right])
    return next(run for run in runs if any(one is number for one in run))


def attached(
    passage: Passage, clause: Clause, value: Mention, peers: Sequence[Mention]
) -> list[Term]:
    """The clause's terms that belong to this one of its values."""
    return [term for term in clause.terms if _owner(passage, clause, term, peers) is value]


def _owner(
    passage: Passage, clause: Clause, term: Term, peers: Sequence[Mention]
) -> Mention | None:
    text = passage.text
    before = next((one for one in reversed(peers) if one.start < term.start), None)
    after = next((one for one in peers if one.start >= term.end), None)
    if any(
        cue.name in ("none", "unknown") and _is_beside(text, term, cue.start, cue.end)
        for cue in clause.cues
    ):
        return None
    if before and term.end <= before.reach:
        return before  # its counter, as in 83세대
    if term.manner == "verb":
        is_negated = any(
            cue.name == "not" and 0 <= cue.start - term.end <= 4 for cue in clause.cues
        )
        return None if is_negated else before
    if term.manner == "english" and before:
        between = text[before.reach : term.start]
        is_close = len(between.split()) <= 2 and not re.search(r"[,()]|\b(?:and|with)\b", between)
        return before if is_close or not after else after
    if (
        after
        and before
        and "(" in text[term.end : after.lead]
        and ")" not in text[before.reach : term.start]
    ):
        return after
    if after and after.kind not in ("number", "duration"):
        # A noun labels a time or a position only if no other value stands between them.
        is_next = not any(term.end <= one.start < after.start for one in clause.values)
        return after if is_next and term.manner != "modifier" else before
    return after or before


def _is_beside(text: str, term: Term, start: int, end: int) -> bool:
    if is_hangul(text[start]):
        return (
            term.end <= start
            and len(text[term.end : start].split(" ")) <= 2
            and not re.search(r"\d", text[term.end : start])
        )
    return end <= term.start and len(text[end : term.start].split()) <= 1


def beside(passage: Passage, clause: Clause, start: int, end: int) -> list[Term]:
    """With the words before them that are of the same header, as in 가용 병상이 없음."""
    text = passage.text
    found = [term for term in clause.terms if _is_beside(text, term, start, end)]
    for term in clause.terms if found else ():  # 정비 중인 장비
        if pattern("being").fullmatch(text, term.end, found[0].start):
            found = [term, *found]
    return with_openings(passage.text, clause, found)


def with_openings(text: str, clause: Clause, terms: list[Term]) -> list[Term]:
    for term in reversed(clause.terms) if terms else ():
        is_next = term.end <= terms[0].start and text[term.end : terms[0].start] in ("", " ")
        if is_next and term.matches.keys() & terms[0].matches.keys():
            terms = [term, *terms]
    return terms


def listed_before(passage: Passage, clause: Clause, terms: list[Term]) -> Iterator[list[Term]]:
    """The terms, then each header that a list joins to them, as in 전사와 부상이 없음."""
    while terms:
        yield terms
        joined = (
            term
            for term in clause.terms
            if pattern("and").fullmatch(passage.text, term.end, terms[0].start)
        )
        terms = with_openings(passage.text, clause, list(joined))


def best_of(terms: Iterable[Term], fits: Callable[[Expression], bool]) -> list[Expression]:
    """The measures whose headers the terms give most fully."""
    parts: dict[Expression, dict[str, float]] = defaultdict(dict)
    for term in terms:
        for measure, (part, share) in term.matches.items():
            parts[measure][part] = share
    scores = {
        measure: (max(own.values()) > 1, sum(map(len, own)), sum(own.values()) > 0.99)
        for measure, own in parts.items()
        if fits(measure)
    }
    best = max(scores.values(), default=None)
    return [measure for measure, score in scores.items() if score == best]


def column_of(measure: Expression, sheet: Sheet) -> Column | None:
    first = next(fields_in(measure), None)
    return sheet.columns.get(first.name) if first else None


def is_inverted(passage: Passage, cue: Cue, measure: Expression) -> bool:
    """Whether more is the smaller number: a faster time, or a higher rank."""
    column, said = column_of(measure, passage.sheet), passage.text[cue.start : cue.end]
    if column and column.role.dimension == "time":
        return bool(pattern("of_speed").search(said))
    return bool(column and pattern("rank").search(column.name) and pattern("of_rank").search(said))


def is_numeric(measure: Expression, sheet: Sheet) -> bool:
    column = column_of(measure, sheet)
    return not isinstance(measure, Field) or column in sheet.numbers


def fits(number: Mention, measure: Expression, sheet: Sheet) -> bool:
    """Whether the number's unit or counter could be the measure's."""
    column = column_of(measure, sheet)
    if not isinstance(measure, Field) or column is None:
        return not isinstance(measure, Field)
    if column.is_text or column.role.kind in ("time", "date") or column in sheet.years:
        return False
    counters, own = read_header(column.name).counters, column.role.dimension
    if number.unit:
        return dimension(number.unit) == own if own else not counters and number.unit != "ratio"
    if pattern("sorts").fullmatch(number.counter):
        return bool(pattern("sorts").search(column.name))
    if number.counter:
        is_classed = bool(counters) and not number.weak and number.counter != "개"
        return not own and (not is_classed or number.counter in counters or len(counters) > 1)
    return True


def implied_by(number: Mention, sheet: Sheet) -> list[Expression]:
    """The columns that a unit or a counter picks by itself."""
    if number.unit:
        kinds = ("number", "heading")
        own = [c for c in sheet.having(*kinds) if c.role.dimension == dimension(number.unit)]
        own = [c for c in own if c.role.unit == number.unit] * (len(own) > 2) or own
    else:
        own = [c for c in sheet.numbers if number.counter in read_header(c.name).counters]
    return [Field(column.name) for column in own]


def strange_noun(passage: Passage, clause: Clause, number: Mention) -> tuple[str, bool]:
    """The noun that says what is counted, if the table knows no such word; and if it is bare."""
    text = passage.text
    if not is_hangul(number.counter[:1]) and (word := _WORD_AFTER.match(text, number.reach)):
        is_known = is_stop_word(word[1]) or not passage.is_free(*word.span(1))
        return "" if is_known else stem(word[1]), True
    end = number.lead
    while word := _WORD_BEFORE.search(text, max(clause.start, end - 20), end):
        is_cue = any(cue.start == word.start() and cue.name != "gap" for cue in clause.cues)
        if is_cue or is_stop_word(word[1]):
            end = word.start()
            continue
        own = stem(word[1])
        ending = word[1][len(own) :]
        if not passage.is_free(word.start() - (word.start() > 0), word.end(1)) or (
            ending and not pattern("topic").fullmatch(ending)
        ):
            break
        if not ending and len(own) > 1 and pattern("inflection").search(own):
            break
        return own, not ending
    return "", False


def strange_verb(passage: Passage, clause: Clause, number: Mention) -> str:
    """The verb whose object the number is, as in 12명을 구조함, if no header or report has it."""
    text = passage.text
    word = WORD.match(text, number.reach + 2, clause.end)
    if not word or not pattern("object").match(text, number.reach):
        return ""
    if any(0 <= number.lead - name.end <= 1 for name in clause.names):
        return ""  # 전차 3대를: the table's own name says what is counted
    is_strange = passage.is_free(*word.span()) and stem(word[0]) not in passage.usage.verbs
    return word[0] if is_strange and pattern("verb").search(word[0], 2) else ""


def is_qualified(passage: Passage, term: Term, measure: Expression) -> bool:
    """Whether the term gives the end of a header after a word other than that header's opening,
    as 장비손실 does of 병력손실."""
    if not isinstance(measure, Field) or term.manner != "noun" or measure not in term.matches:
        return False
    part, words = term.matches[measure][0], read_header(measure.name).words
    word = _WORD_BEFORE.search(passage.text, max(0, term.start - 12), term.start)
    shortest = 1 if pattern("side_opens").match(words) else 2
    if not word or words.find(part) < shortest or not passage.is_free(*word.span(1)):
        return False
    return (
        stem(word[1]) == word[1]
        and not pattern("inflection").search(word[1])
        and not is_stop_word(word[1])
    )


def contexts(passage: Passage, clause: Clause, number: Mention) -> Iterator[tuple[int, str]]:
    """Names for the number's surroundings, each with its rank. Rank 2 holds the word beside it."""
    pair = pair_of(passage, clause, number)
    side = "" if not pair else "left " if pair.left is number else "right "
    is_bracketed = pair and pair.joint == "(" and passage.text[pair.right.reach :].startswith(")")
    shape = side + "() " * bool(is_bracketed) + (number.counter or dimension(number.unit))
    first, last = (pair.left, pair.right) if pair else (number, number)
    start = max((v.reach for v in clause.numbers if v.start < first.start), default=clause.start)
    end = min((v.lead for v in clause.numbers if v.start > last.start), default=clause.end)
    words = passage.words[clause.index]
    before = [word.stem for word in words if start <= word.start < first.start]
    after = [word.stem for word in words if last.end <= word.start < end]
    is_korean = is_hangul(passage.text[max(0, first.lead - 2) : last.reach + 1].strip()[:1]) or any(
        is_hangul(one[0]) for one in (*before[-1:], *after[:1])
    )
    if is_bracketed:
        yield 2, shape
        return
    if after:
        yield 1 if is_korean else 2, f"{shape} > {after[0]}"
    if len(after) > 1:
        yield 1 if is_korean else 2, f"{shape} > {after[0]} {after[1]}"
    if before:
        yield 2 if is_korean and before[-1][0] != "@" else 1, f"{shape} < {before[-1]}"
    if pair and not before and clause.index:
        before = [word.stem for word in passage.words[clause.index - 1]]
    for word in (*before[-_NEARBY_WORDS:], *after[:_NEARBY_WORDS]):
        if word[0] != "@":
            yield 1, f"{shape} ~ {word}"
    if pair and not clause.sentence:
        yield 2, f"{shape} {pair.joint} in the opening"
    yield 0, f"{shape} {pair.joint if pair else ''}"


def learned(passage: Passage, clause: Clause, number: Mention) -> tuple[int, Sense] | None:
    """The surest sense of the number's surroundings, with its rank."""
    senses, sheet = passage.usage.senses, passage.sheet
    found = (
        (rank, senses[name])
        for rank, name in (contexts(passage, clause, number) if senses else ())
        if name in senses
    )
    usable = [
        (rank, sense)
        for rank, sense in found
        if sheet.columns.keys() >= set(names_in(parse(sense.expression))) or rank == 2
    ]
    return max(usable, key=lambda own: (own[0], own[1].confidence), default=None)
