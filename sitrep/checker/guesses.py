"""Which column a number is of, where no word says: the last one's, or the only one that is left."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations

from sitrep.checker.amounts import amount, is_amount, some_row
from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.comparisons import difference
from sitrep.checker.findings import Readings
from sitrep.checker.measures import (
    column_of,
    fits,
)
from sitrep.checker.operations import Operation
from sitrep.checker.picks import Scope
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import series
from sitrep.facts.expressions import (
    ROWS,
    Expression,
    Field,
    call,
    sum_of,
    within,
)
from sitrep.facts.language import merged, pattern
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.wording import stem

_MOST_SUBTRACTED = 4
_KOREAN_AFTER = re.compile(r"[을를]? ([가-힣]{2,})")


class Guesses:
    """`named` are the measures that words give the numbers, and `measures` those that they were
    read as, each by its place."""

    def __init__(self, passage: Passage, named: Mapping[int, list[Expression]]) -> None:
        self._passage, self._sheet, self._named = passage, passage.sheet, named
        self._spoken_for = {own[0] for own in named.values() if len(own) == 1}
        self._by_counter: dict[str, tuple[Expression, Scope]] = {}
        self.measures: dict[int, Expression] = {}

    def last_with(self, counter: str) -> list[Expression]:
        """The measure of the last number that had this counter, if there was one."""
        return [self._by_counter[counter][0]] if counter and counter in self._by_counter else []

    def forget(self, number: Mention) -> None:
        """A guess that failed says nothing of later numbers."""
        self._by_counter.pop(number.counter or number.unit, None)

    def of(
        self, number: Mention, measure: Expression, scope: Scope, operation: Operation, rule: str
    ) -> Readings:
        self.measures[number.start] = measure
        self._by_counter[number.counter or number.unit] = measure, scope
        return operation.on(measure, scope, rule)

    def by_elimination(
        self,
        number: Mention,
        hinted: list[Expression],
        scope: Scope,
        operation: Operation,
        noun: str,
        is_bare: bool,
        is_paired: bool,
        is_described: bool,
    ) -> Readings:
        """With no word that picks one column, only the one that is left can prove the number."""
        sheet = self._sheet
        columns = hinted or [
            own for c in sheet.numbers if fits(number, own := Field(c.name), sheet)
        ]
        if scope.picks is None:
            return Readings("open", is_given=False)
        if noun and len(hinted) == 1 and (not is_bare or self._is_generic(hinted[0], number)):
            noun = ""
        parallel, its_scope = self._by_counter.get(number.counter or number.unit, (None, scope))
        is_parallel = parallel in columns and its_scope.picks != scope.picks
        left = [one for one in columns if one not in self._spoken_for]
        columns = [Field(c.name) for c in sheet.numbers] if is_paired else columns
        # An unknown word may be one for what is left: 결원, 2소티를 취소함, "places free".
        has_verb = pattern("object").match(self._passage.text, number.reach)
        is_worded = noun or is_described or has_verb or operation.cues or operation.is_spare
        amounts = (
            amount(one, scope.picks, sheet) for one in columns[:_MOST_SUBTRACTED] if is_worded
        )
        differences = [difference(a, b, sheet) for a, b in combinations(amounts, 2)]
        if not noun and not is_paired:
            if "gap" in operation.cues and len(columns) == 2:
                return operation.on(columns[0], scope, "gap")
            is_parallel &= not (is_described or operation.is_whole)
            if parallel and is_parallel and (number.counter or number.unit):
                readings = self.of(number, parallel, scope, operation, "parallel")
                near = self._in_sentence(number)
                for one in (own for own in columns if near.isdisjoint((own, parallel))):
                    readings.possible += operation.on(one, scope, "").selected
                readings.possible += differences * (len(columns) == 2)
                return readings
            if len(only := columns if len(columns) == 1 else left) == 1:
                readings = self.of(number, only[0], scope, operation, "only")
                if not hinted:
                    readings.possible.append(call("count", within(ROWS, scope.picks)))
                fitting = (
                    Field(c.name) for c in sheet.numbers if fits(number, Field(c.name), sheet)
                )
                near = self._in_sentence(number)
                for one in (own for own in fitting if own not in near):
                    readings.possible += operation.on(one, scope, "").selected
                readings.possible += differences * (len(columns) == 2)
                return readings
            values = {tuple(series(within(one, scope.picks), sheet)) for one in columns}
            if len(values) == 1:
                return operation.on(columns[-1], scope, "only")
        possible = [
            one for measure in columns for one in self._loosely(measure, scope, operation, number)
        ]
        possible += differences * (len(columns) <= _MOST_SUBTRACTED)
        if len(hinted) > 1 and all(is_amount(one, sheet) for one in hinted):  # mines of both kinds
            possible.append(amount(sum_of(hinted), scope.picks, sheet))
        is_nothing = number.number == 0 or (
            bool(number.unit) and not columns and dimension(number.unit) == "time"
        )
        return Readings("open", [], possible, is_given=not is_nothing)

    def _in_sentence(self, number: Mention) -> set[Expression]:
        """The measures that other numbers of its sentence are said to be."""
        passage = self._passage
        own = passage.clause_at(number.start)
        near = passage.clauses[max(0, own.index - 6) : own.index + 7]
        numbers = (one for its in near if its.sentence == own.sentence for one in its.numbers)
        return {measure for one in numbers for measure in self._named[one.start]}

    def is_described(self, clause: Clause, number: Mention, last: Mention | None) -> bool:
        """Whether words that are no measure's follow, as in "5% from the east". In Korean they
        must stand where the last number had its measure: 50발 청구, 35발 수령."""
        passage = self._passage
        if word := _KOREAN_AFTER.match(passage.text, number.reach):
            its = last and _KOREAN_AFTER.match(passage.text, last.reach)
            return bool(its and passage.is_term(its.start(1)) and stem(its[1]) != stem(word[1]))
        if not passage.text[number.reach : number.reach + 2].isascii():
            return False
        end = min(
            (one.lead for one in clause.values if one.start > number.start), default=clause.end
        )
        after = (
            word for word in self._passage.words[clause.index] if number.reach <= word.start < end
        )
        return any(
            word.stem.isascii() and self._passage.is_free(word.start, word.end) for word in after
        )

    def _is_generic(self, measure: Expression, number: Mention) -> bool:
        """Whether a header says no more than what is counted, as 인원 and 척수 do."""
        column, words = column_of(measure, self._sheet), merged("counters").get(number.counter)
        return bool(
            column and words and re.fullmatch(f"(?:{words})수?", read_header(column.name).words)
        )

    def _loosely(
        self, measure: Expression, scope: Scope, operation: Operation, number: Mention
    ) -> Iterator[Expression]:
        readings = operation.on(measure, scope, "")
        yield from (*readings.selected, *readings.possible)
        yield from some_row(measure, scope.picks or (), number, self._sheet)
