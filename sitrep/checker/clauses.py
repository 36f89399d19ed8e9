"""Cuts a report into clauses, and sorts what stands in each: names, terms, cues and values."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sitrep.checker.breakdowns import parts_of
from sitrep.checker.lexicon import Usage
from sitrep.checker.names import (
    Name,
    find_names,
    look_alikes,
    numbered,
    other_grids,
    other_sides,
    stand_ins,
)
from sitrep.checker.parties import cast
from sitrep.checker.terms import Term, find_phrases, find_terms
from sitrep.checker.years import as_day, as_year
from sitrep.facts.agreement import agrees
from sitrep.facts.expressions import Call, Expression, Field, Literal, is_condition, names_in
from sitrep.facts.language import label, labelled, languages_in, pattern
from sitrep.facts.scanner import Mention, as_clock, scan
from sitrep.facts.sheet import Sheet
from sitrep.facts.wording import Word, words_in
from sitrep.text.sentences import sentence_spans

NUMERIC = ("number", "duration")
MOMENTS = ("time", "date", "weekday")

_WITH_LETTERS = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)([A-Za-z]+)")


class Cue(NamedTuple):
    """A word of the language that picks an operation, or with a `condition` one of the lexicon."""

    start: int
    end: int
    name: str
    condition: Expression | None = None


@dataclass(slots=True, eq=False)
class Clause:
    start: int
    end: int
    sentence: int
    index: int
    names: list[Name] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    values: list[Mention] = field(default_factory=list)

    def cue(self, *names: str) -> Cue | None:
        return next((cue for cue in self.cues if cue.name in names), None)

    @property
    def numbers(self) -> list[Mention]:
        return [value for value in self.values if value.kind in NUMERIC]


# A clause is read as a whole, so its parts are bounded to keep the time linear.
_LONGEST_CLAUSE, _LONGEST_SETTING = 400, 80


class Passage:
    """A report beside its table."""

    def __init__(self, text: str, sheet: Sheet, usage: Usage) -> None:
        self.text, self.sheet, self.usage = text, sheet, usage
        self.taken = bytearray(len(text) + 1)  # 1 in a name or value; 2 in a term or cue
        self.qualifiers: list[Name] = []
        scanned = scan(text)
        phrases = list(find_phrases(text, usage))
        self.names = self._names(scanned, phrases)
        terms = self._terms(scanned, phrases)
        values = list(self._values(scanned, terms))
        self.totals = dict(self._broken_down(values, terms)) if "(" in text else {}
        cues = sorted(self._cues(phrases, terms), key=lambda cue: cue.start)
        self._setting = bytearray(len(text))  # 1 in a moment, and 2 in a name
        for value in (one for one in values if one.kind in MOMENTS):
            self._setting[value.lead : value.reach] = b"\1" * (value.reach - value.lead)
        for one in self.names:
            self._setting[one.start : one.end] = b"\2" * (one.end - one.start)
        self.clauses = list(self._clauses(values))
        self._starts = [clause.start for clause in self.clauses]
        for name, parts in (
            ("names", self.names),
            ("terms", terms),
            ("cues", cues),
            ("values", values),
        ):
            for part in parts:
                getattr(self.clause_at(part.start), name).append(part)
        for clause in self.clauses if len(sheet.texts) > 1 else ():
            cast(text, clause.start, clause.end, clause.names, sheet)

    def clause_at(self, position: int) -> Clause:
        return self.clauses[max(0, bisect_right(self._starts, position) - 1)]

    @cached_property
    def words(self) -> list[list[Word]]:
        """Each clause's words outside its values. A name stands as its field."""
        found = []
        for clause in self.clauses:
            own = [w for w in words_in(self.text, clause.start, clause.end) if self._is_plain(w)]
            own += [Word(n.start, n.end, f"@{next(iter(n.cells))}") for n in clause.names]
            found.append(sorted(own))
        return found

    def _is_plain(self, word: Word) -> bool:
        return self.taken[word.start] != 1 or (word.stem[0].isdigit() and word.end - word.start < 5)

    def is_free(self, start: int, end: int) -> bool:
        return not any(self.taken[start:end])

    def is_term(self, at: int) -> bool:
        return any(term.start <= at < term.end for term in self.clause_at(at).terms)

    def _take(self, start: int, end: int, mark: int = 1) -> None:
        self.taken[start:end] = bytes([mark]) * (end - start)

    def _names(self, values: list[Mention], phrases: list[tuple[Term, Expression]]) -> list[Name]:
        inside = {at: v for v in values if not v.weak for at in range(v.start, v.end)}

        def is_in_value(name: Name) -> bool:
            value = inside.get(name.start)
            if not value or value.end < name.end:
                return False
            return value.end - value.start > name.end - name.start

        names = []
        found = find_names(self.text, self.sheet, self.usage)
        found += other_sides(self.text, self.sheet)
        for name in (*found, *numbered(self.text, self.sheet, values), *self._aliases(phrases)):
            if not is_in_value(name) and self.is_free(name.start, name.end):
                self._take(name.start, name.end)
                names.append(name)
        free = [value for value in values if not self.taken[value.start]]
        alike = [*other_grids(self.text, self.sheet), *look_alikes(self.text, self.sheet, free)]
        for name in (*alike, *stand_ins(self.text, self.sheet, names + alike)):
            if self.is_free(name.start, name.end):
                self._take(name.start, name.end)
                names.append(name)
        return list(self._compounded(sorted(names, key=lambda name: name.start)))

    def _compounded(self, names: list[Name]) -> Iterator[Name]:
        """In a proper name made of two fields' cells, the last decides."""
        for name, following in zip(names, [*names[1:], None], strict=False):
            is_joined = (
                following
                and self.text[name.end : following.start] == " "
                and not name.cells.keys() & following.cells.keys()
            )
            if (
                following
                and is_joined
                and self.text[name.start].isupper()
                and self.text[following.start : following.end].istitle()
            ):
                self.qualifiers.append(name)
            else:
                yield name

    def _aliases(self, phrases: list[tuple[Term, Expression]]) -> Iterator[Name]:
        """A word whose condition is that a field has some cell is a name of that cell's rows."""
        for term, expression in phrases:
            match expression:
                case Call("=", (Field(name, ()), Literal(str(cell)))) if name in self.sheet.columns:
                    rows = self.sheet.columns[name].rows_of.get(cell, ())
                    if 0 < len(rows) < len(self.sheet.table.rows):
                        yield Name(term.start, term.end, {name: (cell,)}, whole=False)

    def _terms(self, values: list[Mention], phrases: list[tuple[Term, Expression]]) -> list[Term]:
        fields = self.sheet.columns.keys()
        given = [t for t, e in phrases if not is_condition(e) and fields >= set(names_in(e))]
        moments = {
            at
            for v in values
            if v.kind not in ("number", "ordinal", "identifier")
            for at in range(v.start, v.end)
        }
        terms = []
        for term in (*given, *find_terms(self.text, self.sheet.table.fields, values)):
            said = self.text[term.start : term.end]
            is_header = said[0].isdigit() and said in fields  # a column for each hour
            if self.is_free(term.start, term.end) and (is_header or term.start not in moments):
                self._take(term.start, term.end, 2)
                terms.append(term)
        return sorted(terms, key=lambda term: term.start)

    def _values(self, scanned: list[Mention], terms: list[Term]) -> Iterator[Mention]:
        sheet, ends, starts = self.sheet, {t.end for t in terms}, {t.start: t for t in terms}
        last: Mention | None = None
        for value in scanned:
            if not self.is_free(value.start, value.end):
                continue
            if value.kind == "number" and self._is_bullet(value):
                continue
            if value.kind == "identifier":
                value = self._in_a_headers_unit(value) or value
            if value.article and not self._counts(starts.get(value.end + 1)):
                continue
            is_day = value.kind == "date" and value.weak and self.text[value.start].isdigit()
            if is_day and not sheet.dated:
                value = self._as_days(value)
            clock = as_clock(value, self.text)
            if clock and (sheet.having("time") or self.text[value.start] == "0"):
                is_labelled = (
                    value.start - 1 in ends
                    or value.end + 1 in starts
                    or (
                        labelled("cues", suffix=" $").search(
                            self.text, max(0, value.start - 12), value.start
                        )
                        and any(value.start - 8 < end < value.start for end in ends)
                    )
                )
                said = self.text[value.start : value.end]
                is_time = any(
                    said in one.rows_of or (one.day and any(agrees(clock, o) for o in one.data))
                    for one in sheet.having("time")
                )
                value = (
                    clock if self.text[value.start] == "0" or is_time or not is_labelled else value
                )
            value = (
                as_year(value, self.text, sheet, terms)
                or as_day(value, last, self.text, sheet, terms)
                or value
            )
            for at in range(value.lead, value.reach):
                self.taken[at] = self.taken[at] or 1
            yield (last := value)

    def _broken_down(
        self, values: list[Mention], terms: list[Term]
    ) -> Iterator[tuple[int, Mention]]:
        """Where each name's part of a total starts, with the total. Bare parts get its counter."""
        names, labels = ({one.end for one in own} for own in (self.names, terms))
        for total, part in parts_of(self.text, values):
            before = {part.lead - 1, part.lead - 2}
            is_bare = not (part.unit or part.counter)
            if is_bare and (before & names or (total.counter and before & labels)):
                part.unit, part.counter, part.weak = total.unit, total.counter, total.weak
            if before & names and (part.unit, part.counter) == (total.unit, total.counter):
                yield part.start, total

    def _in_a_headers_unit(self, value: Mention) -> Mention | None:
        """1.6mg is a number, under a header such as 농도(mg/㎥)."""
        parts = _WITH_LETTERS.fullmatch(self.text, value.start, value.end)
        if not parts or not any(f"({parts[2]}" in one.name for one in self.sheet.numbers):
            return None
        (number,) = scan(parts[1])
        return replace(
            number, start=value.start, end=parts.end(1), lead=value.lead, reach=value.end
        )

    def _is_bullet(self, value: Mention) -> bool:
        """The number of a line in a list."""
        line = self.text.rfind("\n", max(0, value.start - 20), value.start) + 1
        marker = pattern("bullet").match(self.text, line)
        return bool(marker and value.end < marker.end())

    def _counts(self, term: Term | None) -> bool:
        """Whether "a" before this word means one of them."""
        if not term or self.text[term.end - 1] == "s" or self.text.startswith(" of ", term.end):
            return False
        follows = words_in(self.text, term.end, term.end + 12)
        columns = (self.sheet.columns.get(getattr(one, "name", "")) for one in term.matches)
        is_counted = any(one and one.role == ("number", "", "") for one in columns)
        return is_counted and not (follows and follows[0].start == term.end + 1)

    def _as_days(self, value: Mention) -> Mention:
        (days,) = scan(self.text[value.start : value.end - 1])
        return replace(
            value,
            kind="number",
            end=value.end - 1,
            number=days.number,
            unit="days",
            forms=days.forms,
        )

    def _cues(self, phrases: list[tuple[Term, Expression]], terms: list[Term]) -> Iterator[Cue]:
        for term, expression in phrases:
            if is_condition(expression) and self.taken[term.start] != 1:
                yield Cue(term.start, term.end, "condition", expression)
        headers = {
            at
            for term in terms
            if not any(part.startswith("measure") for part, _ in term.matches.values())
            for at in range(term.start, term.end)
        }
        for word in labelled("cues", languages_in(self.text)).finditer(self.text):
            start, end, name = *word.span(), label(word)
            is_suffix = name in ("share", "each", "than")
            is_ordinal = name == "earliest"  # the scanner reads "first" as a number
            if is_suffix or (start not in headers and (self.taken[start] != 1 or is_ordinal)):
                self.taken[start:end] = bytes(mark or 2 for mark in self.taken[start:end])
                yield Cue(start, end, name)

    def _clauses(self, values: list[Mention]) -> Iterator[Clause]:
        text, index = self.text, 0
        held = bytearray(mark == 1 for mark in self.taken)
        for start, end in self._joints(values):
            held[start:end] = b"\1" * (end - start)
        sentences = [span for span in sentence_spans(text) if not held[span[0] - 1]] or [(0, 0)]
        bounds = [0, *(start for start, _ in sentences[1:]), len(text)]
        for sentence, (first, last) in enumerate(pairwise(bounds)):
            pauses = pattern("pause").finditer(text, first, last)
            cuts = [first, *(one.end() for one in pauses if not held[one.start()]), last]
            for start, end in pairwise(_shortened(self._with_settings(cuts), text)):
                if end > start or not index:
                    yield Clause(start, end, sentence, index)
                    index += 1

    def _with_settings(self, cuts: list[int]) -> list[int]:
        """Words such as "08:00," belong to the next clause, or at the end to the last one. Between
        two clauses, a name may belong to either."""
        kept = cuts[:1]
        for start, end in pairwise(cuts):
            is_setting = self.is_setting(kept[-1], end)
            if is_setting and end == cuts[-1] and kept[-1] == start != cuts[0]:
                kept.pop()
            opens = is_setting and (len(kept) == 1 or 2 not in self._setting[start:end])
            if end == cuts[-1] or not opens:
                kept.append(end)
        return kept

    def is_setting(self, start: int, end: int) -> bool:
        """Whether these words only say when, where or who."""
        if not any(self._setting[start:end]) or end - start > _LONGEST_SETTING:
            return False
        rest = "".join(" " if self._setting[at] else self.text[at] for at in range(start, end))
        words = re.findall(r"\w+", pattern("bullet").sub("", rest, 1))
        headers = {name.lower() for name in self.sheet.columns}
        return all(pattern("setting").fullmatch(w) or w.lower() in headers for w in words)

    def _joints(self, values: list[Mention]) -> Iterator[tuple[int, int]]:
        """Commas that list names, positions or numbers do not end a clause."""
        for one, other in pairwise(self.names):
            is_joined = pattern("and").fullmatch(self.text, one.end, other.start)
            if is_joined and one.cells.keys() & other.cells.keys():
                yield one.end, other.start
        for left, right in pairwise(values):
            is_alike = (left.kind, left.counter) == (right.kind, right.counter)
            is_list = left.kind == "position" or (
                left.unit == right.unit
                and pattern("each", "cues").search(
                    self.text, max(0, left.lead - 40), right.reach + 40
                )
            )
            if is_alike and is_list and self.text[left.reach : right.lead] in (",", ", "):
                yield left.reach, right.lead


def _shortened(cuts: Iterable[int], text: str) -> Iterator[int]:
    last = None
    for cut in cuts:
        while last is not None and cut - last > _LONGEST_CLAUSE:
            space = text.rfind(" ", last + 1, last + _LONGEST_CLAUSE)
            last = space if space > 0 else last + _LONGEST_CLAUSE
            yield last
        yield (last := cut)
