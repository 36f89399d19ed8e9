"""Judges a clause's numbers: amounts, counts of rows, durations, distances and shares."""

import re

from sitrep.checker.amounts import amount, is_amount
from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.counters import check_counter
from sitrep.checker.counts import as_count
from sitrep.checker.findings import Finding, Readings, rule_on
from sitrep.checker.guesses import Guesses
from sitrep.checker.intervals import as_distance, as_duration, way_of
from sitrep.checker.labels import in_turn, labels, listed_measures
from sitrep.checker.measures import (
    Pair,
    attached,
    best_of,
    fits,
    implied_by,
    is_numeric,
    learned,
    pair_of,
    strange_noun,
    strange_verb,
)
from sitrep.checker.operations import Operation
from sitrep.checker.picks import Scope
from sitrep.checker.quotes import as_quoted
from sitrep.checker.remarks import is_of_a_remark
from sitrep.checker.scopes import Scopes
from sitrep.checker.shares import as_share
from sitrep.checker.units import check_unit
from sitrep.facts.agreement import BOUNDS
from sitrep.facts.data import Quantity, dimension
from sitrep.facts.evaluation import holds, series
from sitrep.facts.expressions import (
    ROWS,
    Call,
    Expression,
    Field,
    call,
    fields_in,
    sum_of,
    then,
)
from sitrep.facts.language import pattern, stands_before
from sitrep.facts.report import DOUBTED
from sitrep.facts.scanner import Mention
from sitrep.facts.syntax import parse


def _is_overruled(
    clause: Clause, learned: Expression, rank: int, named: list[Expression], is_pair: bool
) -> bool:
    """Whether the one measure that the words name outweighs what such numbers usually are."""
    if len(named) != 1 or rank < 2:
        return len(named) == 1 and named[0] != learned
    is_given = any(term.matches.get(named[0], ("", 0))[1] > 1 for term in clause.terms)
    return not is_pair and (is_given or isinstance(learned, Field) or isinstance(named[0], Call))


class Numbers:
    """Reads a report's numbers in order, since an earlier one may tell what a later one is."""

    def __init__(self, passage: Passage, scopes: Scopes) -> None:
        self._passage, self._scopes, self._sheet = passage, scopes, passage.sheet
        self._named = labels(passage)
        self._guesses = Guesses(passage, self._named)
        self.measures = self._guesses.measures
        self._stated: list[tuple[Clause, Finding]] = []

    def judge(self, clause: Clause, number: Mention) -> Finding:
        finding = rule_on(number, self._readings(clause, number), self._sheet)
        if finding.verdict != "proved":
            finding = self._as_sum(clause, number, finding) or as_quoted(
                self._passage, number, self._scopes.at(clause, number.start).picks or (), finding
            )
        if finding.verdict != "proved" and finding.rule.startswith("only"):
            self._guesses.forget(number)
        if finding.verdict in DOUBTED and self._is_no_value(clause, number, finding):
            finding.verdict, finding.expected = "unchecked", None
        if (
            finding.verdict == "proved"
            and finding.expression
            and self._has_negative(number, finding.expression)
        ):
            finding.verdict, finding.why = "unsupported", "a count in the table is negative"
        if finding.verdict == "proved" and is_of_a_remark(
            self._passage, self._scopes, clause, number
        ):
            finding.verdict = "unchecked"
        if finding.verdict == "proved":
            check_unit(self._passage, number, finding)
        check_counter(self._passage, number, finding)
        self._stated = [*self._stated[-8:], (clause, finding)]
        return finding

    def _is_no_value(self, clause: Clause, number: Mention, finding: Finding) -> bool:
        """Whether a doubted number may claim something other than its reading."""
        text = self._passage.text
        is_during = number.hedge == "over" and dimension(number.unit) == "time"
        counts = (one for one in clause.numbers if pattern("kinds").fullmatch(one.counter))
        is_limit = number.hedge in BOUNDS and any(one.start > number.start for one in counts)
        is_all = number.number == len(self._sheet.rows)
        return (
            (is_during and finding.expected == text[number.start : number.end])  # "over 2 hours"
            or (is_limit and not clause.names)  # 95% 미만 대대 2개
            or (is_all and stands_before("leads_all", text, number.lead))  # "the last of the five"
            or (number.weak and not finding.expression)
        )

    def _readings(self, clause: Clause, number: Mention) -> Readings:
        passage, scopes, sheet = self._passage, self._scopes, self._sheet
        scope = scopes.at(clause, number.start)
        operation = Operation(passage, scopes, clause, number)
        named, pair = self._named[number.start], pair_of(passage, clause, number)
        terms = attached(passage, clause, number, clause.numbers)
        if any(one.manner == "denied" for one in terms):
            return Readings("denied", is_given=False)
        way = way_of(passage, operation.cues) if dimension(number.unit) == "length" else ""
        if way and (moved := as_distance(sheet, scope, way)):
            return moved
        noun, is_bare = strange_noun(passage, clause, pair.right if pair else number)
        rank, sense = learned(passage, clause, number) or (-1, None)
        if sense and (rank == 2 or not (noun and is_bare)):
            measure = parse(sense.expression)
            is_apt = not named or pair or rank == 2 or measure in named
            if is_apt and not _is_overruled(clause, measure, rank, named, bool(pair)):
                scope = self.side(clause, number) if sense.sides else scope
                return self._guesses.of(number, measure, scope, operation, "learned")
        partner = pair and learned(
            passage, clause, pair.left if pair.right is number else pair.right
        )
        if partner and partner[0] == 2 and not sense:
            return Readings("pair", is_given=False)  # a known wording, of which half is not learned
        if pair and in_turn(passage, clause, number):
            return self._guesses.of(number, named[0], scope, operation, "named")
        listed = listed_measures(passage, clause, terms) if len(terms) > 1 else []
        is_summed = len(clause.numbers) == 1 and not clause.cue("each", "all", "gap", "than")
        if (
            len(set(listed)) > 1
            and is_summed
            and not number.hedge
            and all(is_amount(one, sheet) and fits(number, one, sheet) for one in listed)
        ):
            return operation.on(sum_of(listed), scope, "listed")  # 전사 및 실종 12명
        if pair and (parts := self._part_and_whole(clause, pair, named)):
            return operation.on(parts[number is pair.right], scope, "pair")
        if pair and pair.joint != "of":
            if len(named) == 1 and (side := self.side(clause, number)).picks is not None:
                return self._guesses.of(number, named[0], side, operation, "pair")
            return Readings("pair", is_given=False)
        kind = "share" if number.unit == "ratio" else dimension(number.unit)
        implied = implied_by(number, sheet)
        implied = implied * (number.unit != "ratio" or bool(named))  # 4배 is no column's percentage
        if kind == "share" and not (
            set(named) & set(implied)
            or (len(implied) == 1 and not named and not clause.cue("rise", "fall", "share"))
        ):
            if not implied or named or (clause.cue("share") and clause.cue("total")):
                return as_share(passage, scopes, clause, number, self._earlier(clause))
        elif (
            kind == "time"
            and not set(named) & set(implied)
            and (sheet.having("time", "date") and not (implied and len(sheet.having("time")) < 2))
        ):
            return as_duration(passage, scopes, clause, number)
        if not (noun or named or implied) and (verb := strange_verb(passage, clause, number)):
            noun = verb
        if counted := as_count(
            passage, scopes, clause, number, bool(implied or named), self._named
        ):
            if pattern("events").fullmatch(number.counter):
                self.measures[number.start] = ROWS  # 3건으로 가장 많음
            return counted
        last = [] if named or noun else self._guesses.last_with(number.counter)
        meant = implied if len(implied) == 1 else last
        if len(named) != 1 and (compares := operation.difference(meant)):
            if meant:
                self.measures[number.start] = meant[0]
            return compares
        if len(named) == 1 and not pair:
            return self._guesses.of(number, named[0], scope, operation, "named")
        if kind == "length" and not named and not implied and (moved := as_distance(sheet, scope)):
            return moved
        return self._guesses.by_elimination(
            number,
            named or implied,
            scope,
            operation,
            noun,
            is_bare,
            bool(pair),
            self._guesses.is_described(
                clause, number, self._stated[-1][1].mention if self._stated else None
            ),
        )

    def _part_and_whole(
        self, clause: Clause, pair: Pair, named: list[Expression]
    ) -> list[Expression]:
        """The two columns that the words of "116 of 136 beds are occupied" pick, smaller first."""
        each = (
            best_of([term], lambda one: is_numeric(one, self._sheet))
            for term in clause.terms
            if term.start > pair.right.start
        )
        if len(named) != 2 and len(clause.numbers) == 2 and pair.joint == "of":
            named = list(dict.fromkeys(own[0] for own in each if len(own) == 1))
        if len(named) != 2:
            return []
        totals = (call("total", then(one, "filled")) for one in named)
        return named[::-1] if holds(call(">", *totals), self._sheet) else named

    def side(self, clause: Clause, number: Mention) -> Scope:
        pair, sides = pair_of(self._passage, clause, number), self._scopes.sides(clause)
        if not pair or not sides:
            return Scope(None)
        return Scope(sides[pair.right is number], (sides[pair.left is number],), True)

    def _earlier(self, clause: Clause) -> list[Expression]:
        """What the sentence's numbers so far were proved by."""
        own = (one for at, one in self._stated if at.sentence == clause.sentence)
        return [one.expression for one in own if one.expression and one.verdict == "proved"]

    def _as_sum(self, clause: Clause, number: Mention, finding: Finding) -> Finding | None:
        """A number that sums up those in the brackets after it, or with 총 those before it."""
        passage, parts = self._passage, []
        closing = passage.text.find(")", number.reach, number.reach + 80)
        if passage.text[number.reach : number.reach + 2].lstrip().startswith("(") and closing > 0:
            for own in passage.clauses[clause.index : clause.index + 6]:
                for one in own.numbers:
                    if number.reach < one.start < closing and len(self._named[one.start]) == 1:
                        picks = self._scopes.at(own, one.start).picks or ()
                        parts += [amount(self._named[one.start][0], picks, self._sheet)] * (
                            one.counter == number.counter
                        )
        elif not self._named[number.start] and (
            clause.cue("total", "all") or (clause.cue("among") and number.counter)
        ):
            alike = (
                o
                for at, o in self._stated
                if at.sentence == clause.sentence
                and o.mention
                and o.mention.counter == number.counter
            )
            parts = [one.expression for one in alike if one.expression and one.verdict == "proved"]
        elif clause.cue("total"):
            parts = self._both(clause, number)
        if len(parts) < 2 or (
            finding.verdict == "contradicted" and "named" in finding.rule and closing > 0
        ):
            return None
        total = sum_of(parts)
        return rule_on(
            number,
            Readings("sum", [total], [finding.expression] if finding.expression else []),
            self._sheet,
        )

    def _both(self, clause: Clause, number: Mention) -> list[Expression]:
        terms = attached(self._passage, clause, number, clause.numbers)
        picks = self._scopes.at(clause, number.start).picks or ()
        each = (best_of([term], lambda one: fits(number, one, self._sheet)) for term in terms)
        measures = list(dict.fromkeys(own[0] for own in each if len(own) == 1))
        named = self._named[number.start]
        if len({re.sub(r"\d+", "0", str(one)) for one in named}) == 1 < len(named):
            measures = named  # numbered columns, such as 1일차 손실 and 2일차 손실
        return [amount(measure, picks, self._sheet) for measure in measures]

    def _has_negative(self, number: Mention, expression: Expression) -> bool:
        if not number.counter or number.counter == "원":
            return False
        data = (one for field in fields_in(expression) for one in series(field, self._sheet))
        return any(isinstance(one, Quantity) and one.number < 0 for one in data)
