"""Judges words that claim something: more, rising, none, and those of the lexicon."""

from collections.abc import Iterator, Mapping
from functools import partial, reduce
from itertools import combinations

from sitrep.checker.amounts import amount
from sitrep.checker.clauses import MOMENTS, Clause, Cue, Passage
from sitrep.checker.comparisons import compared
from sitrep.checker.denial import is_negated
from sitrep.checker.extremes import Extremes
from sitrep.checker.findings import Finding, rule_on_word, unchecked, what_it_gives
from sitrep.checker.measures import (
    beside,
    best_of,
    column_of,
    is_inverted,
    is_numeric,
    listed_before,
)
from sitrep.checker.operations import EXTREMES
from sitrep.checker.picks import Picks
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector
from sitrep.facts.evaluation import evaluate, holds, rows_of, select
from sitrep.facts.expressions import Expression, Field, call, names_in, then, within
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.roles import read_header
from sitrep.facts.syntax import parse

GRADES = ("high_", "low_")

_DUSK, _DAWN = "18:00", "06:00"


class Claims:
    """`measures` are those that the report's numbers were read as, by their place."""

    def __init__(
        self, passage: Passage, scopes: Scopes, measures: Mapping[int, Expression]
    ) -> None:
        self._passage, self._scopes, self._sheet = passage, scopes, passage.sheet
        self.extremes = Extremes(passage, scopes, measures)

    def judge(self, clause: Clause) -> Iterator[Finding]:
        learned = [cue for cue in clause.cues if cue.condition]
        yield from self._switches(clause)
        yield from self._undone(clause)
        for cue in clause.cues:
            if cue.condition:
                yield from self._learned(clause, cue, cue.condition)
            elif any(own.start <= cue.start < own.end for own in learned):
                continue
            elif cue.name in EXTREMES or cue.name in ("earliest", "latest"):
                yield from self.extremes.judge(clause, cue)
            elif cue.name in ("more", "less", "same", "rise", "fall"):
                yield from self._comparison(clause, cue)
            elif cue.name in ("none", "unknown", "not"):
                yield from self._absence(clause, cue)
            elif cue.name in ("night", "daytime"):
                yield from self._hour(clause, cue)
            elif cue.name == "full":
                yield self._in_full(clause, cue)
            elif cue.name in ("cause", "only", "order") or cue.name.startswith(GRADES):
                yield unchecked(cue)

    def _claim(self, clause: Clause, cue: Cue, rule: str, condition: Expression) -> Finding:
        if cue.name != "not" and is_negated(self._passage, clause, cue.start, cue.end):
            condition = call("not", condition)
        finding = rule_on_word(cue.start, cue.end, rule, condition, self._sheet)
        if finding.verdict != "proved":
            finding.why = what_it_gives(condition, self._sheet)
        return finding

    def _learned(self, clause: Clause, cue: Cue, condition: Expression) -> Iterator[Finding]:
        picks = self._scopes.at(clause, cue.start).picks
        is_about_blanks = "missing" in str(condition) or "count(" in str(condition)
        fields = set(names_in(condition))
        is_foreign = fields and not is_about_blanks and fields.isdisjoint(self._sheet.columns)
        is_told = self._passage.usage.names or self._passage.usage.senses
        if picks is None or clause.cue("except") or (is_foreign and not is_told):
            yield unchecked(cue)
            return
        own = within(condition, picks)
        if evaluate(own, self._sheet) is None and len(select(picks, self._sheet)) > 1:
            own = call("all", own)
        finding = self._claim(clause, cue, "condition", own)
        leeway = self._passage.usage.leeway.get(str(condition))
        is_open = leeway and holds(within(parse(leeway), picks), self._sheet)
        if finding.verdict == "contradicted" and is_open:
            finding.verdict = "unchecked"
        yield finding

    def _comparison(self, clause: Clause, cue: Cue) -> Iterator[Finding]:
        sheet, measure = self._sheet, self.extremes.measure(clause, cue)
        sign = {"more": ">", "rise": ">", "less": "<", "fall": "<", "same": "="}[cue.name]
        scope = self._scopes.at(clause, cue.start)
        sides = compared(self._passage, self._scopes, clause, [measure] if measure else [])
        listed = next((one for one in scope.selectors if len(one.cells) > 1 and one.names), None)
        if sides:
            if measure and sign != "=" and is_inverted(self._passage, cue, measure):
                sides = sides[1], sides[0]
            yield self._claim(clause, cue, "comparison", call(sign, *sides))
        elif cue.name == "same" and (clause.cue("each") or self._is_about_text(clause)):
            yield from [unchecked(cue)] * bool(measure)
        elif measure is None or scope.picks is None or cue.name in ("more", "less"):
            if clause.cue("than") or cue.name in ("rise", "fall"):
                yield unchecked(cue)
        elif len(rows_of(own := within(measure, self._run(clause, scope.selectors)), sheet)) < 2:
            yield unchecked(cue)
        elif cue.name == "same":
            yield self._claim(
                clause, cue, "trend", call("=", call("least", own), call("most", own))
            )
        elif listed or clause.cue("than"):
            yield unchecked(cue)
        else:
            yield self._step(clause, cue, measure, sign) or self._trend(clause, cue, own, sign)

    def _is_about_text(self, clause: Clause) -> bool:
        """Whether its words name a column of names, and none of numbers."""
        named = [one for term in clause.terms for one in term.matches]
        return (
            bool(named)
            and not clause.numbers
            and not any(is_numeric(o, self._sheet) for o in named)
        )

    def _run(self, clause: Clause, selectors: tuple[Selector, ...]) -> Picks:
        """The rows over which something changes: two named times, or all of the name's."""
        times = [
            one for one in self._scopes.selectors[clause.index] if not one.names and not one.part
        ]
        picks = (
            self._scopes.picks_of(one for one in selectors if one.names or one.part == "span") or ()
        )
        if len(times) == 1 and len(times[0].cells) > 1:
            return (*picks, times[0].pick)  # a list of them, or a day
        if len(times) == 2 and times[0].field == times[1].field:
            return (*picks, call("in", Field(times[0].field), *times[0].cells, *times[1].cells))
        return picks

    def _step(self, clause: Clause, cue: Cue, measure: Expression, sign: str) -> Finding | None:
        """A rise or fall at one time is from the row before it."""
        sheet, scope = self._sheet, self._scopes.at(clause, cue.start)
        moments = [one for one in self._scopes.selectors[clause.index] if not one.names]
        dated = [one for one in scope.selectors if one.cells and not one.names]
        if len(dated) != 1 or len(moments) > 1 or len(dated[0].cells) > 1 or clause.cue("steadily"):
            return None
        names = self._scopes.picks_of(one for one in scope.selectors if one.names) or ()
        rows, at = sheet.in_time_order(select(names, sheet)), select(scope.picks or (), sheet)
        if len(at) != 1 or at[0] not in rows[1:] or not sheet.clock:
            return unchecked(cue)
        if len({sheet.clock[row] for row in rows}) < len(rows):
            return unchecked(cue)
        now, before, first = (
            within(measure, (sheet.place_of(row),))
            for row in (at[0], rows[rows.index(at[0]) - 1], rows[0])
        )
        finding = self._claim(clause, cue, "step", call(sign, now, before))
        is_overall = dated[0].so_far and holds(call(sign, now, first), sheet)
        return unchecked(cue) if finding.verdict != "proved" and is_overall else finding

    def _trend(self, clause: Clause, cue: Cue, own: Expression, sign: str) -> Finding:
        steadily = call("rising" if sign == ">" else "falling", own)
        overall = call(sign, then(own, "last"), then(own, "first"))
        finding = self._claim(clause, cue, "trend", steadily if clause.cue("steadily") else overall)
        is_mixed = not any(evaluate(call(name, own), self._sheet) for name in ("rising", "falling"))
        is_flat = evaluate(own, self._sheet) is not None
        several = (
            sum(
                one.name in ("rise", "fall")
                for c in self._passage.clauses
                if c.sentence == clause.sentence
                for one in c.cues
            )
            > 1
        )
        if (
            is_mixed
            and not is_flat
            and not clause.cue("steadily")
            and (several or (finding.verdict != "proved" and clause.values))
        ):
            return unchecked(cue)
        return finding

    def _absence(self, clause: Clause, cue: Cue) -> Iterator[Finding]:
        passage, sheet = self._passage, self._sheet
        terms = beside(passage, clause, cue.start, cue.end)
        if cue.name == "not":
            terms = [term for term in terms if term.manner == "verb"]
        found = best_of(terms, lambda one: is_numeric(one, sheet) or cue.name == "unknown")
        scope = self._scopes.at(clause, cue.start)
        counts = is_hangul(passage.text[cue.start]) and any(
            value.start > cue.start or (cue.name == "not" and cue.start - value.reach < 8)
            for value in clause.numbers
        )
        is_spare = terms and pattern("spare").search(
            passage.text, max(0, terms[0].start - 6), terms[0].start + 1
        )
        if (
            len(found) != 1
            or scope.picks is None
            or clause.cue("except", "others")
            or counts
            or is_spare
        ):
            is_about_name = (
                cue.name != "unknown"
                and any(
                    0 <= cue.start - n.end <= 8 or 0 <= n.start - cue.end <= 12
                    for n in clause.names
                )
                and self._scopes.selectors[clause.index]
            )
            if not is_about_name:
                yield unchecked(cue)
        elif cue.name == "unknown":
            yield self._claim(
                clause, cue, "absence", call("missing", within(found[0], scope.picks))
            )
        else:
            zeros = []
            for listed in listed_before(passage, clause, terms):
                if len(found := best_of(listed, lambda one: is_numeric(one, sheet))) == 1:
                    own = within(found[0], scope.picks)
                    total = own if len(rows_of(own, sheet)) == 1 else call("total", own)
                    zeros.append(call("=", total, 0))
            yield self._claim(clause, cue, "absence", reduce(partial(call, "and"), zeros))

    def _switches(self, clause: Clause) -> Iterator[Finding]:
        """The header of a column of yes and no claims a yes, or with a negation a no."""
        terms = {m.name: t for t in clause.terms for m in t.matches if isinstance(m, Field)}
        for name, term in terms.items():
            column = self._sheet.columns[name]
            is_switch = column.is_text and pattern("flag").fullmatch(column.cells[0])
            if not is_switch or (picks := self._scopes.at(clause, term.start).picks) is None:
                continue
            cell, text = evaluate(Field(name, picks), self._sheet), self._passage.text
            denials = [
                c
                for c in clause.cues
                if c.name in ("not", "none") and (c.start < term.start or is_hangul(text[c.start]))
            ]
            is_denied = any(
                text[min(c.end, term.end) : max(c.start, term.start)].count(" ") <= 4
                for c in denials
            )
            finding = Finding(
                term.start,
                term.end,
                "unchecked",
                "word",
                "switch",
                call("=", Field(name, picks), str(cell)),
            )
            if isinstance(cell, str) and is_denied == bool(denials):
                is_right = bool(pattern("yes").fullmatch(cell)) != is_denied
                finding.verdict, finding.why = (
                    "proved" if is_right else "contradicted",
                    f"{name} is {cell}",
                )
            yield finding

    def _undone(self, clause: Clause) -> Iterator[Finding]:
        """복구하였음 claims that a column 복구 has a time."""
        verbs = (one for one in clause.terms if one.manner == "verb" and len(one.matches) == 1)
        for term in () if clause.cue("not", "none", "unknown", "except") else verbs:
            column = column_of(next(iter(term.matches)), self._sheet)
            picks = self._scopes.at(clause, term.start).picks
            if column and column.role.kind in MOMENTS and picks:
                blank = [column.data[row] is None for row in select(picks, self._sheet)]
                if any(blank) and (all(blank) or clause.cue("all")):
                    given, why = Field(column.name, picks), f"{column.name} is blank"
                    yield Finding(
                        term.start, term.end, "unsupported", "word", "done", given, why=why
                    )

    def _in_full(self, clause: Clause, cue: Cue) -> Finding:
        """All of it: two columns with like headers, such as 요청량 and 불출량, are equal."""
        picks = self._scopes.at(clause, cue.start).picks
        headers = self._sheet.columns  # 미지급 is what 지급 lacks, and not its like
        columns = [
            c
            for c in self._sheet.numbers
            if not (pattern("un").match(c.name) and c.name[1:] in headers)
        ]
        twins = [
            (Field(a.name), Field(b.name))
            for a, b in combinations(columns, 2)
            if a.role == b.role and read_header(a.name).words[-1] == read_header(b.name).words[-1]
        ]
        named = best_of(clause.terms, lambda one: is_numeric(one, self._sheet))
        is_other = len(twins) == 1 and named and set(named).isdisjoint(twins[0])
        if picks is None or len(twins) != 1 or is_other or clause.cue("except"):
            return unchecked(cue)
        sides = (amount(one, picks, self._sheet) for one in twins[0])
        return self._claim(clause, cue, "in full", call("=", *sides))

    def _hour(self, clause: Clause, cue: Cue) -> Iterator[Finding]:
        picks, columns = self._scopes.at(clause, cue.start).picks, self._sheet.having("time")
        if picks is None or not columns:
            yield unchecked(cue)
            return
        own = Field(
            columns[0].name, (*picks, "first") if len(select(picks, self._sheet)) > 1 else picks
        )
        dark = call("or", call(">=", own, _DUSK), call("<=", own, _DAWN))
        yield self._claim(clause, cue, "hour", dark if cue.name == "night" else call("not", dark))
