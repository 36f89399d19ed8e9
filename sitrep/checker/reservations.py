"""Words that change what a clause is about, in ways that no reading follows.

A value that agrees without them does so by chance, and one that differs may still be right.
"""

import re
from collections.abc import Iterator, Sequence

from sitrep.checker.amounts import says
from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.measures import column_of
from sitrep.checker.parties import is_either
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import rows_of, select
from sitrep.facts.expressions import Call, Field, call, names_in, one_of
from sitrep.facts.language import pattern, stands_before
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention

# These rules say only that the table has a name, or rest on what reports have shown.
_UNAFFECTED = ("name", "side", "foreign", "identifier", "learned", "condition", "quoted")


def reserve(passage: Passage, scopes: Scopes, clause: Clause, findings: Sequence[Finding]) -> None:
    judged = [one for one in findings if one.expression and one.verdict != "unchecked"]
    judged = [one for one in judged if one.rule.partition(" ")[0] not in _UNAFFECTED]
    if judged and len(passage.sheet.rows) > 1:
        words = _Words(passage, scopes.selectors[clause.index], clause)
        for one in filter(words.bear_on, judged):
            one.verdict, one.expected, one.why = "unchecked", None, ""


class _Words:
    def __init__(self, passage: Passage, selectors: list[Selector], clause: Clause) -> None:
        self._passage, self._selectors, self._clause = passage, selectors, clause
        self._is_negated = any(one.part or one.pick.name == "not" for one in selectors)

    def bear_on(self, finding: Finding) -> bool:
        value, is_proved = finding.mention, finding.verdict == "proved"
        if value and value.kind == "direction":
            return _is_origin(self._passage, finding)
        if value and value.kind in MOMENTS:
            picks = getattr(finding.expression, "picks", ())
            is_of_any_row = is_proved and any(isinstance(one, int) for one in picks)
            return is_of_any_row and (self._picks_another_row() or self._is_no_turn(finding))
        if not value:
            return finding.rule == "together" and self._picks_another_row()
        return (
            self._picks_another_row()
            or self._asks_another_sum(value, finding)
            or self._hides_whose()
            or (is_proved and isinstance(finding.expression, Call) and self._narrows(value))
        )

    def _found(self, key: str) -> Iterator[re.Match[str]]:
        return pattern(key).finditer(self._passage.text, self._clause.start, self._clause.end)

    def _has(self, key: str) -> bool:
        """Outside the table's own names and headers."""
        passage, ends = self._passage, (one.end() - 1 for one in self._found(key))
        return any(passage.taken[at] != 1 and not passage.is_term(at) for at in ends)

    def _is_no_turn(self, finding: Finding) -> bool:
        """Whether a change is told at a time when nothing that the clause names had changed."""
        sheet, clause = self._passage.sheet, self._clause
        if not self._has("turned") or not finding.expression:
            return False
        row = rows_of(finding.expression, sheet)[0]
        holder = tuple(
            one_of(one.name, (one.cells[row],)) for one in sheet.holders[:1] if one.cells[row]
        )
        fields = {field for name in clause.names for field in name.cells}
        fields |= {name for term in clause.terms for one in term.matches for name in names_in(one)}
        if any(one.kind == "direction" for one in clause.values):
            fields |= {one.name for one in sheet.having("heading")}
        fields -= set(names_in(finding.expression))
        return not any(
            row in select((*holder, call("changed", Field(one))), sheet) for one in fields
        )

    def _picks_another_row(self) -> bool:
        """직전, 두 번째, 철수 후, or a negation that no name has taken."""
        text, ends = self._passage.text, (one.end for one in self._selectors if one.names)
        return (
            self._has("other_row")
            or any(self._found("nth"))
            or any(pattern("next_to").match(text, end) for end in ends)
            or (self._has("without") and not self._is_negated)
        )

    def _asks_another_sum(self, number: Mention, finding: Finding) -> bool:
        """상위 2곳, 임무당, an exception or an aim with no cell, or the loss of a percentage."""
        passage, expression = self._passage, finding.expression
        is_example = any(one.end() == number.lead for one in self._found("examples"))
        # 경보수위를 0.6m 넘음, 경보수위까지 0.9m
        terms = (one for one in self._clause.terms if one.end < number.lead)
        joints = {passage.text[one.end : number.lead] for one in terms}
        is_margin = dimension(number.unit) != "time" and any(
            pattern("up_to").fullmatch(one)
            or (number.hedge == "over" and pattern("object").match(one) and len(one) == 2)
            for one in joints
        )
        is_loss = number.unit == "%" and isinstance(expression, Field) and self._has("lost")
        return (
            self._has("other_sum")
            or is_margin
            or (bool(self._clause.cue("except")) and not self._is_negated)
            or any(passage.taken[one.start() - 1] != 1 for one in self._found("against"))
            or (is_example and isinstance(expression, Field))
            or (is_loss and not (expression and says(expression, "loss")))
        )

    def _hides_whose(self) -> bool:
        """A side that did the harm, or a name that both gave and took it."""
        clause, sheet = self._clause, self._passage.sheet
        is_harm = any(self._found("harm")) and any(is_either(one, sheet) for one in clause.names)
        return is_harm or any(self._found("by_a_side"))

    def _narrows(self, number: Mention) -> bool:
        """빗나간 사격, where rows differ in their outcome, or 제거된, where some lack that."""
        passage, clause = self._passage, self._clause
        has_outcomes = any(pattern("outcome").search(one.name) for one in passage.sheet.labels)
        for word in (one for one in self._found("described") if one.end() <= number.lead):
            terms = [one for one in clause.terms if word.start() <= one.start < word.end()]
            columns = (column_of(its, passage.sheet) for one in terms for its in one.matches)
            if any(
                one and not all(one.cells) and one not in passage.sheet.numbers for one in columns
            ):
                return True
            if has_outcomes and passage.is_free(*word.span()) and not clause.cue("all"):
                return True
        return False


def _is_origin(passage: Passage, finding: Finding) -> bool:
    """A course is where something goes, and 서쪽에서 says where it came from."""
    text = passage.text
    is_from = pattern("origin").match(text, finding.end) or stands_before(
        "leads_origin", text, finding.start
    )
    fields = names_in(finding.expression) if finding.expression else ()
    return bool(is_from) and any(read_header(one).measures for one in fields)
