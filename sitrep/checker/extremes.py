"""Judges the claim that a name has most or least, or comes first or last."""

from collections.abc import Iterator, Mapping

from sitrep.checker.amounts import adds_up_in_time, held, is_amount, says
from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.comparisons import rate
from sitrep.checker.denial import is_negated
from sitrep.checker.findings import MOST_LISTED, Finding, unchecked
from sitrep.checker.measures import best_of, is_inverted, is_numeric
from sitrep.checker.operations import EXTREMES, OPPOSITES
from sitrep.checker.picks import Picks, Scope
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector
from sitrep.checker.stamps import summed
from sitrep.checker.terms import Term
from sitrep.facts.evaluation import select, series
from sitrep.facts.expressions import ROWS, Call, Expression, Field, call, names_in
from sitrep.facts.forms import plain
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.text.hangul import final_of


class Extremes:
    """`measures` are those that the report's numbers were read as, by their place."""

    def __init__(
        self, passage: Passage, scopes: Scopes, measures: Mapping[int, Expression]
    ) -> None:
        self._passage, self._scopes, self._sheet = passage, scopes, passage.sheet
        self._measures = measures

    def measure(self, clause: Clause, cue: Cue) -> Expression | None:
        """The one measure that a clause's words, or else its numbers, speak of."""
        sheet = self._sheet
        if any(one.manner == "denied" for one in clause.terms):
            return None
        if ratio := rate(self._passage, clause):
            return ratio if sheet.columns.keys() >= set(names_in(ratio)) else None
        terms = self._nearest(clause, cue)
        found = best_of(terms, lambda one: is_numeric(one, sheet))
        numbers = [
            self._measures[one.start] for one in clause.numbers if one.start in self._measures
        ]
        if len(found) != 1 and len(set(numbers)) == 1 and (not found or numbers[0] in found):
            found = numbers[:1]
        if not found and (learned := self._passage.usage.superlatives):
            words = (word.stem for word in self._passage.words[clause.index])
            found = [parse(learned[word]) for word in words if word in learned][:1]
        if not found and pattern("how_often").search(self._passage.text, clause.start, clause.end):
            return ROWS
        is_graded = pattern("unmeasured").search(self._passage.text, cue.start, cue.end)
        if (
            not found
            and len(sheet.numbers) == 1
            and (sheet.numbers[0].role.dimension or not is_graded)
        ):
            found = [Field(sheet.numbers[0].name)]
        return found[0] if len(found) == 1 else None

    def _nearest(self, clause: Clause, cue: Cue) -> list[Term]:
        """Of words for several measures, those that the cue is said of. A list is of them all."""
        text, sheet = self._passage.text, self._sheet
        terms = [t for t in clause.terms if any(is_numeric(one, sheet) for one in t.matches)]
        before = [one for one in reversed(terms) if one.start < cue.start]
        after = [one for one in terms if one.start >= cue.start]
        is_next = after and not text[cue.end : after[0].start].strip()
        leads = is_next and (not is_hangul(text[cue.start]) or final_of(text[cue.end - 1]) == "ㄴ")
        nearest = next(iter(after + before if leads else before + after), None)
        if not nearest or any(pattern("and").fullmatch(text, o.end, nearest.start) for o in terms):
            return terms
        if leads and before and before[0].end + 1 == cue.start and not is_hangul(text[cue.start]):
            return [before[0]]  # "restored fewer customers"
        return [
            one
            for one in terms
            if one.matches.keys() & nearest.matches.keys() or one.end + 1 == nearest.start
        ]

    def subject(self, clause: Clause, cue: Cue) -> Selector | None:
        """The names of which an extreme is claimed."""
        own = [
            one
            for one in self._scopes.selectors[clause.index]
            if one.part in ("", "unknown") and one.cells and one.pick.name != "not"
        ]
        carried = [one for one in self._scopes.at(clause, cue.start).selectors if one.names]
        if not own:
            return carried[0] if carried and cue.name in ("most", "least") else None
        is_after = [one for one in own if one.start > cue.start]
        narrowing = clause.cue("part")
        own = [one for one in own if not narrowing or one.start > narrowing.start] or own
        return (
            is_after[0]
            if is_after and is_hangul(self._passage.text[cue.start])
            else min(
                own,
                key=lambda one: (
                    not one.names,
                    not one.is_topic,
                    len(select((one.pick,), self._sheet)),
                ),
            )
        )

    def judge(self, clause: Clause, cue: Cue) -> Iterator[Finding]:
        sheet, subject = self._sheet, self.subject(clause, cue)
        is_in_time = cue.name in ("earliest", "latest")
        is_predicate = cue.name in ("most", "least") or (
            is_in_time and self._orders_names(clause, cue)
        )
        if subject and cue.name in ("highest", "lowest"):
            peak = self._when(clause, subject)
            nouns = (one for one in clause.terms if cue.end <= one.start < subject.start)
            is_predicate = bool(peak) or any(Field(subject.field) in one.matches for one in nouns)
            subject = peak or subject
        if not subject or subject.part:
            if is_predicate and not clause.values:
                yield unchecked(cue)
            return
        rows = select((subject.pick,), sheet)
        if not is_predicate and (len(rows) > len(subject.cells) or is_in_time):
            return  # the word picks one of the name's own rows
        measure = self._clock(clause) if is_in_time else self.measure(clause, cue)
        is_ranked = any(value.kind == "ordinal" for value in clause.values) or clause.cue("others")
        if measure is None or is_ranked or clause.cue("rise", "fall", "change"):
            yield unchecked(cue)
            return
        found = self._ranked(clause, cue, subject, measure)
        frames = [one for one in self._named(clause) if one.field != subject.field]
        if len(frames) == 1 and not is_in_time and cue.name in ("most", "least"):
            # In 총격은 철원에서 가장 많음, either may be the one that is ranked.
            (frame,) = frames
            other = self._ranked(clause, cue, frame, measure)[0].verdict
            is_open = frame.start > subject.start and found[0].verdict != other
            if is_open and (other == "proved" or not frame.names):
                found = [unchecked(cue)]
        part = clause.cue("part")  # 이 중, of those that the last sentence spoke of
        is_among = part and not self._passage.text[clause.start : part.start].strip()
        yield from [unchecked(cue)] if is_among and found[0].verdict != "proved" else found

    def _named(self, clause: Clause) -> list[Selector]:
        own = self._scopes.selectors[clause.index]
        return [one for one in own if one.cells and not (one.part or one.so_far)]

    def _ranked(
        self, clause: Clause, cue: Cue, subject: Selector, measure: Expression
    ) -> list[Finding]:
        sheet, is_in_time = self._sheet, cue.name in ("earliest", "latest")
        name = EXTREMES.get(cue.name) or ("least" if cue.name == "earliest" else "most")
        name = OPPOSITES[name] if is_inverted(self._passage, cue, measure) else name
        others = [one for one in self._named(clause) if one is not subject]
        among: Picks = tuple(
            one.pick
            for one in others
            if one.names
            or not (is_in_time or one.field == subject.field or _is_one_row(one, sheet))
            if one.field != subject.field
            or one.pick.name == "not"
            or (one.start < subject.start and len(one.cells) > 1)
        )
        if (stamp := self._scopes.stamp(clause)) and stamp is not subject:
            is_summed = adds_up_in_time(measure, sheet)
            dated = Scope((stamp.pick,), selectors=(stamp,))
            among += (summed(self._passage, clause, dated) if is_summed else dated).picks or ()
        if held(measure, among, sheet) and subject.names:
            return [unchecked(cue)]  # who holds most now, or who ever did
        ranking = self._ranking(name, measure, subject, among, is_in_time)
        return list(self._leader(clause, cue, subject, Field(subject.field, (*among, ranking))))

    def _when(self, clause: Clause, named: Selector) -> Selector | None:
        """The time at which a name is said to have its peak."""
        own = self._scopes.selectors[clause.index]
        times = [one for one in own if not (one.names or one.part or one.so_far)]
        if len(times) != 1 or not named.names or len(select((named.pick,), self._sheet)) < 2:
            return None
        return times[0] if len(select((named.pick, times[0].pick), self._sheet)) == 1 else None

    def _orders_names(self, clause: Clause, cue: Cue) -> bool:
        """Whether "first" or "last" is claimed of a name, as in 가장 먼저 and "last to arrive"."""
        text, times = self._passage.text, [Field(one.name) for one in self._sheet.having("time")]
        is_named = bool(best_of(clause.terms, times.__contains__)) and not clause.values
        return " " in text[cue.start : cue.end] or (
            is_named and bool(self._scopes.selectors[clause.index])
        )

    def _ranking(
        self, name: str, measure: Expression, subject: Selector, among: Picks, is_in_time: bool
    ) -> Call:
        column = self._sheet.columns[subject.field]
        is_repeated = len(column.rows_of) < len(self._sheet.rows)
        is_named = column.is_text or (column.role.kind == "date" and not says(measure, "stock"))
        is_summed = is_repeated and not is_in_time and is_named and is_amount(measure, self._sheet)
        return call(name, measure, Field(subject.field)) if is_summed else call(name, measure)

    def _leader(
        self, clause: Clause, cue: Cue, subject: Selector, leaders: Field
    ) -> Iterator[Finding]:
        sheet = self._sheet
        found = list(dict.fromkeys(plain(one) for one in series(leaders, sheet) if one is not None))
        is_right = set(found) == set(subject.cells) or (
            bool(clause.cue("tie")) and len(found) > 1 and set(subject.cells) <= set(found)
        )
        if len(subject.names) == 1 and len(subject.cells) > 1:
            is_right = len(found) == 1 and found[0] in subject.cells
        is_right &= not (clause.cue("tie") and len(found) == 1)
        is_own = clause.start <= subject.start < clause.end
        span = (subject.start, subject.end) if is_own else (cue.start, cue.end)
        expression = leaders if len(found) < 2 else call("list", leaders)
        finding = Finding(*span, "proved", "name" if is_own else "word", "extreme", expression)
        if not found:
            finding.verdict, finding.why = "unsupported", "a cell that would decide it is missing"
        elif is_negated(self._passage, clause, cue.start, cue.end):
            finding = unchecked(cue)
        elif not is_right:
            finding.verdict, finding.why = (
                "contradicted",
                f"it is {', '.join(found[:MOST_LISTED])}",
            )
            finding.expected = ", ".join(found[:MOST_LISTED]) if is_own else None
        yield finding
        if is_own and finding.verdict != "unchecked":
            yield Finding(
                cue.start, cue.end, finding.verdict, "word", "extreme", expression, why=finding.why
            )

    def _clock(self, clause: Clause) -> Expression | None:
        fields: list[Expression] = [
            Field(one.name) for one in self._sheet.having("time") or self._sheet.having("date")
        ]
        fields = best_of(clause.terms, fields.__contains__) or fields
        return fields[0] if len(fields) == 1 else None


def _is_one_row(selector: Selector, sheet: Sheet) -> bool:
    return len(select((selector.pick,), sheet)) == 1
