"""Readings of a number that is said of each of a list of names or times."""

from collections.abc import Mapping

from sitrep.checker.amounts import amount, is_amount, some_row
from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.findings import Readings
from sitrep.checker.measures import best_of, column_of, is_numeric
from sitrep.checker.picks import Picks, Scope
from sitrep.checker.units import scaled
from sitrep.facts.agreement import BOUNDS, agrees
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import Expression, one_of, within
from sitrep.facts.language import pattern
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column

_MOST_NAMES = 60
_OVER_ALL = {"mean", "most", "highest", "least", "lowest"}


class Listing:
    """`cues` are those that belong to the number."""

    def __init__(
        self, passage: Passage, clause: Clause, number: Mention, cues: Mapping[str, Cue]
    ) -> None:
        self._passage, self._sheet, self._clause = passage, passage.sheet, clause
        self._number, self._cues = number, cues

    def of_all(self, measure: Expression, picks: Picks, scope: Scope) -> Readings | None:
        """One number that is said of each of a list, as in "A, B 모두 6명 이하". The first that
        it is not true of decides."""
        text, sheet, number, clause = self._passage.text, self._sheet, self._number, self._clause
        is_bound = number.hedge in BOUNDS
        is_each = (
            "each" in self._cues and sum(n.counter == number.counter for n in clause.numbers) < 2
        )
        is_each |= is_bound and bool(pattern("every").search(text, clause.start, number.lead))
        is_summed = "total" in self._cues and not (clause.cue("all", "each") and is_bound)
        if is_summed or self._cues.keys() & _OVER_ALL:
            return None
        is_daily = is_bound and clause.cue("steadily")
        values = self._by_name(measure, picks, scope)
        if is_daily:
            values = self._by(sheet.having("date") or sheet.having("time"), measure, picks)
        elif is_bound and not values and (is_each or clause.cue("all", "each")):
            values = self._by(self._named_columns() or sheet.holders[:1], measure, picks)
        if len(values) > _MOST_NAMES:
            return Readings("each", is_given=False)
        if not values or any(evaluate(one, sheet) is None for one in values):
            return None
        said = scaled(self._passage, number, measure, values) if number.counter else values
        wrong = [
            one
            for one, own in zip(values, said, strict=True)
            if not agrees(number, evaluate(own, sheet))
        ]
        together = [amount(measure, picks, sheet)] * is_amount(measure, sheet, number.unit)
        every = clause.cue("all")  # 부상자는 모두 10명 이상 may be their total
        if not (is_each or is_bound):
            if wrong and every and scope.is_own and every.end + 1 < number.lead:
                return Readings("each", wrong[:1], together)
            is_sure = bool(every) or not together
            return None if wrong else Readings("each", values[:1], is_sure=is_sure)
        is_plural = every and (every.end + 1 < number.lead or scope.is_own or self._named_columns())
        is_said = is_each or is_daily or is_plural or pattern("being").match(text, number.reach)
        return Readings("each", (wrong or values)[:1], together * (not is_said))

    def in_turn(self, measure: Expression, picks: Picks, scope: Scope) -> Readings:
        """One of as many numbers as there are names, as after 각각."""
        clause = self._clause
        values = self._by_name(measure, picks, scope)
        peers = [one for one in clause.numbers if one.counter == self._number.counter]
        if len(peers) == len(values):
            return Readings("each", [values[[one is self._number for one in peers].index(True)]])
        possible = some_row(measure, picks, self._number, self._sheet) * (
            len(peers) > 1
            or (clause.end < len(self._passage.text) and self._passage.text[clause.end - 1] == ",")
        )
        return Readings("each", [within(measure, picks)], possible)

    def _by_name(self, measure: Expression, picks: Picks, scope: Scope) -> list[Expression]:
        """The measure for each of a list of names or times."""
        sheet = self._sheet
        for one in scope.selectors:
            if len(one.cells) > 1 and one.pick.name != "not" and len(one.names) != 1:
                rest = tuple(pick for pick in picks if pick != one.pick)
                each = ((*rest, one_of(one.field, (cell,))) for cell in one.cells)
                return [amount(measure, own, sheet, self._number.unit) for own in each]
        if "each" in self._cues and not picks:  # 두 연대는 각각
            return self._by(self._named_columns(), measure, picks)
        return []

    def _named_columns(self) -> list[Column]:
        sheet = self._sheet
        fields = best_of(self._clause.terms, lambda one: not is_numeric(one, sheet))
        return [own for one in fields if (own := column_of(one, sheet)) in sheet.labels and own]

    def _by(self, columns: list[Column], measure: Expression, picks: Picks) -> list[Expression]:
        """The measure for each cell that the first column has in these rows."""
        rows = select(picks, self._sheet)
        cells = dict.fromkeys((one.name, one.cells[row]) for one in columns[:1] for row in rows)
        if len(cells) > _MOST_NAMES:
            return [within(measure, picks)] * len(cells)
        each = ((*picks, one_of(field, (cell,))) for field, cell in cells)
        return [amount(measure, own, self._sheet, self._number.unit) for own in each]
